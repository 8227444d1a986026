#include "oracles/dialects/Foreign.h"

using namespace mlir;
using namespace forall;

void ForeignOp::require(bool holds, const Twine &reason) {
  if (!holds)
    throw UnknownForm(reason.str());
}

void ForeignOp::demand(bool holds, const Twine &reason) {
  if (!holds)
    throw IllFormed(reason.str());
}

SmallVector<AffineMap> ForeignOp::getIndexingMaps() const {
  auto list = get<ArrayAttr>("indexing_maps");
  require(!list.empty() && llvm::all_of(list, llvm::IsaPred<AffineMapAttr>));
  auto maps = llvm::to_vector(list.getAsValueRange<AffineMapAttr>());
  require(llvm::all_of(maps, [&](AffineMap map) {
    return map.getNumDims() == maps.front().getNumDims();
  }));
  return maps;
}

OpOperand &ForeignOp::getOperand(size_t number) const {
  require(number < op->getNumOperands());
  return op->getOpOperand(number);
}

Value ForeignOp::getResult() const {
  require(op->getNumResults() == 1);
  return op->getResult(0);
}

OperandRange ForeignOp::getGroup(size_t number) const {
  ArrayRef<int32_t> sizes = get<DenseI32ArrayAttr>("operandSegmentSizes");
  require(number < sizes.size() && *llvm::min_element(sizes) >= 0 &&
          llvm::sum_of(sizes, int64_t(0)) == op->getNumOperands());
  return op->getOperands().slice(llvm::sum_of(sizes.take_front(number)),
                                 sizes[number]);
}

Region &ForeignOp::getBody(size_t numArguments, size_t numYielded) const {
  require(op->getNumRegions() && op->getRegion(0).hasOneBlock());
  Block &block = op->getRegion(0).front();
  require(block.getNumArguments() == numArguments && !block.empty() &&
          block.back().getNumOperands() == numYielded);
  return op->getRegion(0);
}

Slice ForeignOp::getSlice(size_t first, size_t rank) const {
  auto read = [&](size_t number) {
    ArrayRef<int64_t> fixed = getList(listSliceProperties()[number]);
    require(fixed.size() == rank &&
            size_t(llvm::count(fixed, ShapedType::kDynamic)) ==
                getGroup(first + number).size());
    return getMixedValues(fixed, getGroup(first + number), op->getContext());
  };
  return {read(0), read(1), read(2)};
}

size_t forall::getRank(Value value) {
  auto type = dyn_cast<ShapedType>(value.getType());
  ForeignOp::require(!type || type.hasRank());
  return type ? type.getRank() : 0;
}

Shape forall::listDimensions(AffineMap map) {
  ForeignOp::require(
      llvm::all_of(map.getResults(), llvm::IsaPred<AffineDimExpr>));
  return llvm::map_to_vector<4>(map.getResults(), [](AffineExpr expr) {
    return int64_t(cast<AffineDimExpr>(expr).getPosition());
  });
}

Scalar forall::loadChecked(Worker &w, const View &view,
                           ArrayRef<int64_t> point) {
  Worker::require(w.checkBounds(view, point));
  return w.load(view, point);
}

int64_t forall::getSteering(Worker &w, Scalar value, StringRef role) {
  Worker::require(!value.poison || w.failOnPoison(value.poison, role));
  return value.bits;
}

void forall::matchExtents(Worker &w, Shape &extents, ArrayRef<int64_t> dims,
                          const View &operand) {
  for (auto [dim, size] : llvm::zip(dims, operand.sizes)) {
    if (extents[dim] >= 0 && extents[dim] != size)
      w.stop(FaultKind::ShapeMisfit,
             strfmt("the operands of '{0}' disagree on loop {1}: {2} or {3}",
                    w.getOp()->getName(), dim, extents[dim], size));
    extents[dim] = size;
  }
}

Slots forall::getResultSlot(Decoder &d, ForeignOp op, unsigned number) {
  return number < op->getNumResults() ? Slots{d.slot(op->getResult(number))}
                                      : Slots();
}

SmallVector<ViewPtr, 4> forall::getValues(Worker &w, ArrayRef<Slot> slots) {
  return llvm::map_to_vector<4>(slots,
                                [&](Slot slot) { return w.getValue(slot); });
}

Shape forall::withCoordinate(ArrayRef<int64_t> line, size_t dim,
                             int64_t coordinate) {
  Shape point(line);
  point.insert(point.begin() + dim, coordinate);
  return point;
}

void forall::decodeInlineBody(Decoder &d, ForeignOp op) {
  mlir::Region &body = op.getBody(op->getNumOperands(), op->getNumResults());
  d.emitMoves(d.moves(op->getOpOperands(), d.slots(body.getArguments())));
  Label end = d.newLabel();
  d.decodeBranch(body, end);
  d.bind(end);
}
