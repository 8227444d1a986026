// IREE's copies into workgroup memory, which a subgroup or a workgroup makes
// together.

#include "oracles/dialects/Records.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace forall;

/// For each of `rank` dimensions, whether a read past its end gives zero.
static SmallVector<bool> listPadded(ForeignOp op, size_t rank) {
  SmallVector<bool> isPadded(rank);
  if (op.find("in_bounds"))
    for (auto [own, flag] : llvm::zip(isPadded, op.get<ArrayAttr>("in_bounds")))
      own = flag == BoolAttr::get(op->getContext(), false);
  return isPadded;
}

static int64_t locateInside(Worker &w, const View &view,
                            ArrayRef<int64_t> place) {
  if (!view.contains(place))
    w.stop(FaultKind::OutOfBounds,
           strfmt("'{0}' is out of bounds: element [{1}] of shape [{2}]",
                  w.getOp()->getName(), joined(place), joined(view.sizes)));
  return view.locate(place);
}

static Scalar loadOrZero(Worker &w, const View &source, ArrayRef<int64_t> place,
                         ArrayRef<bool> isPadded) {
  for (auto [coordinate, size, pads] : llvm::zip(place, source.sizes, isPadded))
    if (pads && coordinate >= size)
      return {};
  return w.load(*source.buffer, locateInside(w, source, place));
}

/// Its operands are the source, a list of indices for each of the first
/// dimensions, the destination and the lane.
static OpOperand &getDestination(ForeignOp op) {
  ForeignOp::require(op->getNumOperands() >= 3);
  return op.getOperand(op->getNumOperands() - 2);
}

static void relateGatherSizes(SizeFacts &facts, ForeignOp op) {
  Value whole = getDestination(op).get();
  ValueRange lists = op->getOperands().drop_front().drop_back(2);
  ForeignOp::demand(lists.size() < getRank(op[0]),
                    "has indices for the last dimension of its source");
  for (auto [dim, pads] : llvm::enumerate(listPadded(op, getRank(whole)))) {
    if (dim < lists.size())
      facts.equate(whole, int64_t(dim), lists[dim], 0);
    else if (!pads)
      facts.equate(whole, int64_t(dim), op[0], int64_t(dim));
  }
}

/// Which lane copies what is up to the lowering. Here the first copies all.
static void decodeGatherDma(Decoder &d, ForeignOp op) {
  OpOperand &whole = getDestination(op);
  ForeignOp::require(
      getRank(op[0]) == getRank(whole.get()) &&
      (op->getNumResults() || isa<MemRefType>(whole.get().getType())));
  d.emit([isPadded = listPadded(op, getRank(op[0])), init = d.init(whole),
          in = d.slots(op->getOperands()),
          out = d.slots(op->getResults())](Worker &w) {
    if (out.empty() &&
        getSteering(w, w[in.back()], "a lane") % w.machine.program.warpSize)
      return Flow::Next;
    auto values = llvm::map_to_vector(
        ArrayRef(in).drop_back(2), [&](Slot slot) { return w.getValue(slot); });
    ViewPtr result =
        w.define(w.view(init.slot)->sizes,
                 [values, isPadded](Worker &w, ArrayRef<int64_t> point) {
                   Shape place(point);
                   for (auto [coordinate, list] :
                        llvm::zip(place, llvm::drop_begin(values)))
                     coordinate = getSteering(
                         w, loadChecked(w, *list, coordinate), "an address");
                   return loadOrZero(w, *values.front(), place, isPadded);
                 });
    return out.empty() ? w.replace(init, result, out) : w.give(out[0], result);
  });
}

/// Inserts `all` at `slice` of the shared output `whole`, but only in the first
/// lane of `op`.
static void insertOnce(Expansion &b, ForeignOp op, Value all, Value whole,
                       Slice slice) {
  auto loop = cast<scf::ForallOp>(whole.getParentBlock()->getParentOp());
  b.setInsertionPoint(loop.getTerminator());
  Value zero = b.getIndex(0),
        isFirst = arith::CmpIOp::create(b, arith::CmpIPredicate::eq,
                                        op->getOperands().back(), zero);
  slice.sizes[0] = arith::SelectOp::create(
                       b, isFirst, tensor::DimOp::create(b, all, 0), zero)
                       .getResult();
  SmallVector<OpFoldResult> zeros(slice.sizes.size(), b.getIndexAttr(0)),
      ones(slice.sizes.size(), b.getIndexAttr(1));
  Value part = tensor::ExtractSliceOp::create(b, all, zeros, slice.sizes, ones);
  b.setInsertionPointToEnd(loop.getTerminator().getBody());
  tensor::ParallelInsertSliceOp::create(b, part, whole, slice.offsets,
                                        slice.sizes, slice.strides);
}

/// On tensors, all lanes together make one parallel insert.
static OpRecord::Replacement expandGatherDma(Expansion &b, ForeignOp op) {
  Value whole = getDestination(op).get();
  for (Operation *user : llvm::to_vector(op->getUsers()))
    if (auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(user);
        insert && getRank(insert.getDest()) == getRank(whole)) {
      insertOnce(b, op, op.getResult(), insert.getDest(), Slice::of(insert));
      insert.erase();
    }
  if (op->getNumResults() || !isa<RankedTensorType>(whole.getType()))
    return std::nullopt;
  auto loop = dyn_cast<scf::ForallOp>(op->getParentOp());
  ForeignOp::require(loop &&
                     llvm::is_contained(loop.getRegionIterArgs(), whole));
  Value all =
      b.create(b.getLoc(), op->getName().getIdentifier(), op->getOperands(),
               whole.getType(), getProperties(op.get()).getValue())
          ->getResult(0);
  size_t rank = getRank(whole);
  insertOnce(b, op, all, whole,
             {SmallVector<OpFoldResult>(rank, b.getIndexAttr(0)),
              tensor::getMixedSizes(b, b.getLoc(), all),
              SmallVector<OpFoldResult>(rank, b.getIndexAttr(1))});
  return SmallVector<Value>();
}

/// Its groups of operands are the source, a start or a vector of indices for
/// each of its dimensions, the destination and the start in that. Each worker
/// that comes to it copies all.
static void decodeAsyncDma(Decoder &d, ForeignOp op) {
  auto tile =
      dyn_cast<VectorType>(op.get<TypeAttr>("transfer_type").getValue());
  OpOperand &whole = op.getOperand(1 + op.getGroup(1).size());
  size_t rank = getRank(whole.get());
  Shape dims =
      op.find("permutation_map")
          ? listDimensions(op.get<AffineMapAttr>("permutation_map").getValue())
          : llvm::to_vector<4>(llvm::seq(int64_t(rank)));
  ForeignOp::require(tile && size_t(tile.getRank()) == rank &&
                     dims.size() == rank && op.getGroup(3).size() == rank &&
                     op.getGroup(1).size() == getRank(op[0]) &&
                     llvm::all_of(dims, [&](int64_t dim) {
                       return size_t(dim) < getRank(op[0]);
                     }));
  SmallVector<bool> isPadded(getRank(op[0]));
  for (auto [dim, pads] : llvm::zip_equal(dims, listPadded(op, rank)))
    isPadded[dim] = pads;
  d.emit([tile, dims, isPadded, in = d.slot(op[0]), init = d.init(whole),
          from = d.slots(op.getGroup(1)), to = d.slots(op.getGroup(3)),
          out = d.slots(op->getResults())](Worker &w) {
    ViewPtr source = w.view(in), target = w.update(init);
    w.spend(tile.getNumElements() * kShapedSteps);
    forEachPoint(tile.getShape(), [&](ArrayRef<int64_t> point) {
      Shape place(from.size()), end;
      for (auto [dim, coordinate] : llvm::zip_equal(dims, point))
        place[dim] = coordinate;
      for (auto [coordinate, start] : llvm::zip_equal(place, from))
        coordinate =
            start.isShaped
                ? getSteering(w, loadChecked(w, *w.view(start), coordinate),
                              "an address")
                : coordinate + getSteering(w, w[start], "an address");
      for (auto [coordinate, start] : llvm::zip_equal(point, to))
        end.push_back(coordinate + getSteering(w, w[start], "an address"));
      w.store(*target->buffer, locateInside(w, *target, end),
              loadOrZero(w, *source, place, isPadded));
    });
    return out.empty() ? Flow::Next : w.give(out[0], target);
  });
}

void forall::addIreeDmaOps(Semantics &s) {
  s.add({.names = {"iree_gpu.coalesced_gather_dma"},
         .properties = {"in_bounds"},
         .decode = decodeGatherDma,
         .expand = expandGatherDma,
         .verify =
             [](ForeignOp op) {
               ForeignOp::demand(
                   getElementTypeOrSelf(op[0]) ==
                       getElementTypeOrSelf(getDestination(op).get()),
                   "has a source and a target of two element types");
             },
         .relateSizes = relateGatherSizes,
         .query = LaunchQuery::WarpSize});
  s.add({.names = {"iree_gpu.async_dma"},
         .properties = {"transfer_type", "permutation_map", "in_bounds"},
         .decode = decodeAsyncDma,
         .query = LaunchQuery::WarpSize});
}
