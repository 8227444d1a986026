// Edits of sizes and element types. Sizes that are equal are taken to be
// related, and change together.

#include "sources/mutation/Mutant.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

static void forEachValue(Mutant &m, function_ref<void(Value)> visit) {
  m.function->walk([&](Block *block) {
    llvm::for_each(block->getArguments(), visit);
    for (Operation &op : *block)
      llvm::for_each(op.getResults(), visit);
  });
}

static bool isRankedMemory(Type type) {
  return isa<RankedTensorType, MemRefType>(type);
}

SmallVector<int64_t> mutation::listSizes(Mutant &m) {
  std::set<int64_t, std::greater<>> sizes;
  forEachValue(m, [&](Value value) {
    if (isRankedMemory(value.getType()))
      for (int64_t size : cast<ShapedType>(value.getType()).getShape())
        if (size > 0)
          sizes.insert(size);
  });
  return {sizes.begin(), sizes.end()};
}

static SmallVector<int64_t> substitute(ArrayRef<int64_t> numbers, int64_t from,
                                       int64_t to) {
  SmallVector<int64_t> result(numbers);
  std::ranges::replace(result, from, to);
  return result;
}

/// The sizes that an entry of an ARGS line gives to an argument of `type`.
static SmallVector<int64_t> readShape(StringRef entry, ShapedType type) {
  SmallVector<int64_t> shape;
  for (StringRef size : llvm::split(entry, 'x'))
    if (!llvm::to_integer(size, shape.emplace_back(), 10))
      return llvm::to_vector(type.getShape());
  return shape;
}

/// Constants keep their first element, unless their shape stays.
static void retypeConstants(Mutant &m) {
  m.function->walk([&](arith::ConstantOp op) {
    if (op.getValue().getType() == op.getType())
      return;
    auto dense = dyn_cast<DenseElementsAttr>(op.getValue());
    Attribute first = dense && !dense.empty() ? *dense.value_begin<Attribute>()
                                              : Attribute(op.getValue());
    Type element = getElementTypeOrSelf(op.getType());
    TypedAttr scalar;
    if (auto number = dyn_cast<FloatAttr>(first))
      scalar = FloatAttr::get(element, number.getValueAsDouble());
    if (auto number = dyn_cast<IntegerAttr>(first))
      scalar =
          element.isIndex()
              ? number
              : IntegerAttr::get(element, number.getValue().sextOrTrunc(
                                              element.getIntOrFloatBitWidth()));
    auto shaped = dyn_cast<ShapedType>(op.getType());
    if (scalar && !shaped)
      op.setValueAttr(scalar);
    else if (scalar && shaped.hasStaticShape())
      op.setValueAttr(DenseElementsAttr::get(shaped, Attribute(scalar)));
  });
}

/// Changes the types of values, and nothing else.
static void replaceInTypes(Mutant &m, int64_t from, int64_t to) {
  forEachValue(m, [&](Value value) {
    if (auto type = dyn_cast<ShapedType>(value.getType());
        type && type.hasRank() &&
        (isRankedMemory(type) || ShapedType::isStatic(to)))
      value.setType(type.clone(substitute(type.getShape(), from, to)));
  });
  retypeConstants(m);
}

/// A view's layout follows from the sizes of its source.
static void inferLayouts(Mutant &m) {
  m.function->walk<WalkOrder::PreOrder>([](memref::SubViewOp op) {
    if (op.getType().getRank() == op.getSourceType().getRank() &&
        op.getSourceType().isStrided())
      op.getResult().setType(memref::SubViewOp::inferResultType(
          op.getSourceType(), op.getStaticOffsets(), op.getStaticSizes(),
          op.getStaticStrides()));
  });
}

void mutation::replaceSize(Mutant &m, int64_t from, int64_t to) {
  replaceInTypes(m, from, to);
  // A 1 among offsets, strides or constants is seldom a size.
  m.getBody().walk([&](Operation *op) {
    for (StringRef name : {"static_sizes", "static_output_shape",
                           "static_inner_tiles", "staticUpperBound"})
      if (auto list = op->getAttrOfType<DenseI64ArrayAttr>(name))
        op->setAttr(name, m.builder.getDenseI64ArrayAttr(
                              substitute(list.asArrayRef(), from, to)));
    if (auto constant = dyn_cast<arith::ConstantIndexOp>(op);
        constant && from > 1 && constant.value() == from)
      constant.setValueAttr(m.builder.getIndexAttr(to));
    if (op->getAttr("upperBoundMap") ==
        AffineMapAttr::get(m.builder.getConstantAffineMap(from)))
      op->setAttr("upperBoundMap",
                  AffineMapAttr::get(m.builder.getConstantAffineMap(to)));
  });
  inferLayouts(m);
  for (std::string &entry : m.args)
    entry = joined(llvm::map_range(llvm::split(entry, 'x'),
                                   [&](StringRef part) {
                                     return part == std::to_string(from)
                                                ? std::to_string(to)
                                                : part.str();
                                   }),
                   "x");
}

bool mutation::changeSize(Mutant &m) {
  SmallVector<int64_t> sizes = listSizes(m);
  if (sizes.empty())
    return false;
  int64_t from = m.choices.pick(sizes);
  replaceSize(m, from, std::max<int64_t>(m.pickNear(from), from == 1 ? 2 : 1));
  return true;
}

/// Gives `op` the operand `size` for each `from` in its list `name`, of which
/// `dynamic` has the entries that are not static.
static void makeEntriesDynamic(Operation *op, StringRef name,
                               ArrayRef<int64_t> list,
                               MutableOperandRange dynamic, int64_t from,
                               Value size) {
  SmallVector<Value> operands;
  unsigned next = 0;
  for (int64_t entry : list)
    if (entry == from || ShapedType::isDynamic(entry))
      operands.push_back(entry == from ? size : dynamic[next++].get());
  dynamic.assign(operands);
  if (!name.empty())
    op->setAttr(name, DenseI64ArrayAttr::get(
                          op->getContext(),
                          substitute(list, from, ShapedType::kDynamic)));
}

bool mutation::makeDynamic(Mutant &m) {
  SmallVector<std::pair<BlockArgument, int64_t>> places;
  for (BlockArgument argument : m.getBody().getArguments())
    if (isRankedMemory(argument.getType()))
      for (auto [dim, size] :
           llvm::enumerate(cast<ShapedType>(argument.getType()).getShape()))
        if (size > 0)
          places.emplace_back(argument, dim);
  if (places.empty())
    return false;
  auto [source, dim] = m.choices.pick(places);
  int64_t from = cast<ShapedType>(source.getType()).getDimSize(dim);
  for (auto [argument, entry] : llvm::zip(m.getBody().getArguments(), m.args))
    if (auto type = dyn_cast<ShapedType>(argument.getType());
        type && type.hasRank() && type.hasStaticShape() &&
        llvm::is_contained(type.getShape(), from))
      entry = joined(type.getShape(), "x");

  m.builder.setInsertionPointToStart(&m.getBody());
  Value size = isa<TensorType>(source.getType())
                   ? tensor::DimOp::create(m.builder, source, dim).getResult()
                   : memref::DimOp::create(m.builder, source, dim).getResult();
  m.getBody().walk([&](Operation *op) {
    llvm::TypeSwitch<Operation *>(op)
        .Case<tensor::EmptyOp, memref::AllocOp, memref::AllocaOp>(
            [&](auto own) {
              makeEntriesDynamic(op, "", own.getType().getShape(),
                                 own.getDynamicSizesMutable(), from, size);
            })
        .Case<tensor::ExtractSliceOp, tensor::InsertSliceOp,
              tensor::ParallelInsertSliceOp, memref::SubViewOp>([&](auto own) {
          makeEntriesDynamic(op, "static_sizes", own.getStaticSizes(),
                             own.getSizesMutable(), from, size);
        })
        .Case<tensor::ExpandShapeOp, memref::ExpandShapeOp>([&](auto own) {
          makeEntriesDynamic(op, "static_output_shape",
                             own.getStaticOutputShape(),
                             own.getOutputShapeMutable(), from, size);
        });
  });
  replaceInTypes(m, from, ShapedType::kDynamic);
  inferLayouts(m);
  return true;
}

bool mutation::changeElementType(Mutant &m) {
  llvm::SetVector<Type> elements;
  forEachValue(m, [&](Value value) {
    if (Type type = getElementTypeOrSelf(value);
        isa<FloatType>(type) ||
        (type.isSignlessInteger() && !type.isInteger(1)))
      elements.insert(type);
  });
  if (elements.empty())
    return false;
  Type from = m.choices.pick(elements);
  Type to = isa<FloatType>(from)
                ? m.choices.pick<Type>({m.builder.getF32Type(),
                                        m.builder.getF16Type(),
                                        m.builder.getF64Type()})
                : m.builder.getIntegerType(8U << m.choices.below(4));
  forEachValue(m, [&](Value value) {
    auto shaped = dyn_cast<ShapedType>(value.getType());
    if (getElementTypeOrSelf(value) == from)
      value.setType(shaped ? shaped.clone(to) : to);
  });
  retypeConstants(m);
  return from != to;
}

/// Hides a static size from one op.
bool mutation::addCast(Mutant &m) {
  OpOperand *use = m.pickUse([](OpOperand &own) {
    auto type = dyn_cast<RankedTensorType>(own.get().getType());
    return type && type.getNumDynamicDims() < size_t(type.getRank()) &&
           isa<linalg::LinalgOp, linalg::PackOp, linalg::UnPackOp,
               scf::ForallOp, scf::ForOp, tensor::PadOp,
               tensor::ExtractSliceOp>(own.getOwner());
  });
  if (!use)
    return false;
  Operation *user = use->getOwner();
  auto type = cast<RankedTensorType>(use->get().getType());
  SmallVector<int64_t> shape(type.getShape());
  shape[m.choices.below(shape.size())] = ShapedType::kDynamic;
  RankedTensorType loose = type.clone(shape);
  m.builder.setInsertionPoint(user);
  use->set(tensor::CastOp::create(m.builder, loose, use->get()));
  auto style = dyn_cast<DestinationStyleOpInterface>(user);
  bool isInit = style && style.isDpsInit(use);
  if (isa<scf::ForOp>(user) || !isInit) {
    if (isa<scf::ForOp>(user))
      use->set(tensor::CastOp::create(m.builder, type, use->get()));
    return true;
  }
  if (auto loop = dyn_cast<scf::ForallOp>(user))
    loop.getTiedBlockArgument(use).setType(loose);
  Value result = style.getTiedOpResult(use);
  result.setType(loose);
  m.builder.setInsertionPointAfter(user);
  Operation *back = tensor::CastOp::create(m.builder, type, result);
  result.replaceAllUsesExcept(back->getResult(0), back);
  return true;
}

bool mutation::changeArgument(Mutant &m) {
  SmallVector<int64_t> numbers;
  auto isDynamic = [](Type type, size_t dim) {
    return cast<ShapedType>(type).isDynamicDim(dim);
  };
  auto forEachNumber = [&](function_ref<void(int64_t &)> visit) {
    for (auto [type, entry] :
         llvm::zip(m.getBody().getArgumentTypes(), m.args)) {
      if (int64_t number = 0;
          type.isIndex() && llvm::to_integer(entry, number, 10)) {
        visit(number);
        entry = std::to_string(number);
      }
      if (entry == "_" || !isRankedMemory(type))
        continue;
      SmallVector<int64_t> shape = readShape(entry, cast<ShapedType>(type));
      if (int64_t(shape.size()) != cast<ShapedType>(type).getRank() ||
          ShapedType::isDynamicShape(shape))
        continue;
      for (auto [dim, size] : llvm::enumerate(shape))
        if (isDynamic(type, dim))
          visit(size);
      entry = joined(shape, "x");
    }
  };
  forEachNumber([&](int64_t number) { numbers.push_back(number); });
  if (numbers.empty())
    return false;
  int64_t from = m.choices.pick(numbers);
  int64_t to = m.choices.chance(15) ? 0 : m.pickNear(from);
  forEachNumber(
      [&](int64_t &number) { number = number == from ? to : number; });
  return from != to;
}
