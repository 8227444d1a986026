// Edits of sizes and element types.

#include "sources/mutation/Layers.h"
#include "sources/mutation/Sizes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

static bool isRankedMemory(Type type) {
  return isa<RankedTensorType, MemRefType>(type);
}

/// The sizes that an entry of an ARGS line gives to an argument of `type`.
static SmallVector<int64_t> readShape(StringRef entry, ShapedType type) {
  SmallVector<int64_t> shape;
  for (StringRef size : llvm::split(entry, 'x'))
    if (!llvm::to_integer(size, shape.emplace_back(), 10))
      return llvm::to_vector(type.getShape());
  return shape;
}

bool mutation::changeSize(Mutant &m) {
  SmallVector<Dim> dims = listStaticDims(m);
  if (dims.empty())
    return false;
  Dim dim = m.choices.pick(dims);
  int64_t from = dim.getSize(),
          to = std::max<int64_t>(m.choices.chance(25) ? 1 : m.pickNear(from),
                                 from == 1 ? 2 : 1);
  return m.choices.chance(65) ? resize(m, dim, to) : replaceSize(m, from, to);
}

bool mutation::makeDynamic(Mutant &m) {
  auto dims = llvm::filter_to_vector(listStaticDims(m), [&](Dim dim) {
    return isRankedMemory(dim.value.getType()) &&
           (isa<BlockArgument>(dim.value) ||
            dim.value.getDefiningOp<tensor::ExpandShapeOp>());
  });
  if (dims.empty())
    return false;
  Dim picked = m.choices.pick(dims);
  bool takesAll = m.choices.chance(25);
  llvm::erase_if(dims, [&](Dim dim) {
    return dim.value != picked.value ||
           (!takesAll && dim.number != picked.number);
  });
  return resize(m, dims, ShapedType::kDynamic);
}

bool mutation::mixElementTypes(Mutant &m) {
  OpOperand *use = m.pickUse([&](OpOperand &own) {
    Operation *op = own.getOwner();
    return isLayerInput(own.get()) &&
           own.getOperandNumber() + op->getNumResults() <
               op->getNumOperands() &&
           (isa<linalg::LinalgOp>(op) ||
            (m.isRun &&
             op->getName().getDialectNamespace() == "iree_linalg_ext")) &&
           !isa<linalg::MapOp, linalg::ReduceOp, linalg::TransposeOp,
                linalg::BroadcastOp>(op);
  });
  if (!use)
    return false;
  Operation *op = use->getOwner();
  auto type = cast<RankedTensorType>(use->get().getType());
  Type old = type.getElementType(), element = pickOtherWidth(m, old);
  // One of IREE's ops may take another kind of number, as a mask or an index.
  if (!op->isRegistered() && m.choices.chance(60))
    element = m.choices.pick<Type>(
        {m.builder.getI1Type(), m.builder.getI8Type(), m.builder.getF32Type()});
  auto given = dyn_cast<BlockArgument>(use->get());
  bool isArgument = given && given.getOwner() == &m.getBody();
  use->set(m.addArgument(type.clone(element),
                         isArgument ? m.args[given.getArgNumber()] : "_"));
  // The body of a named op is not printed, and is built anew when it is read.
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    BlockArgument input = structured.getMatchingBlockArgument(use);
    input.setType(element);
    m.builder.setInsertionPointToStart(input.getOwner());
    Value converted = convert(m, input, old);
    input.replaceAllUsesExcept(converted, converted.getDefiningOp());
  }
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
    if (auto binding = dyn_cast<OpaqueType>(value.getType()))
      value.setType(
          OpaqueType::get(binding.getDialectNamespace(),
                          replaced(binding.getTypeData(), strfmt("x{0}>", from),
                                   strfmt("x{0}>", to))));
  });
  retypeConstants(m);
  return from != to;
}

/// Hides a static size from one op.
bool mutation::addCast(Mutant &m) {
  OpOperand *use = m.pickUse([](OpOperand &own) {
    auto type = dyn_cast<RankedTensorType>(own.get().getType());
    return type && type.getNumDynamicDims() < size_t(type.getRank()) &&
           (isa<linalg::LinalgOp, linalg::PackOp, linalg::UnPackOp,
                scf::ForallOp, scf::ForOp, tensor::PadOp,
                tensor::ExtractSliceOp>(own.getOwner()) ||
            (own.getOwner()->getName().getDialectNamespace() ==
                 "iree_linalg_ext" &&
             own.getOperandNumber() + own.getOwner()->getNumResults() <
                 own.getOwner()->getNumOperands()));
  });
  if (!use)
    return false;
  Operation *user = use->getOwner();
  auto type = cast<RankedTensorType>(use->get().getType());
  SmallVector<int64_t> shape(type.getShape());
  shape[m.choices.below(shape.size())] = ShapedType::kDynamic;
  RankedTensorType loose = type.clone(shape);
  m.builder.setInsertionPoint(user);
  // A pass may fold a cast away before it looks at the op.
  use->set(isa<BlockArgument>(use->get()) && type.hasStaticShape() &&
                   !isa<LoopLikeOpInterface>(user) && m.choices.chance(50)
               ? m.addArgument(loose, joined(type.getShape(), "x"))
               : tensor::CastOp::create(m.builder, loose, use->get()));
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
