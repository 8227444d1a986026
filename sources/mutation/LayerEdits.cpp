// Edits that put new ops on tensors before, between or after those of a seed.

#include "sources/mutation/Layers.h"
#include "sources/mutation/Sizes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

/// Whether ops on tensors may stand in front of `op`.
static bool isOnTensorLevel(Operation *op) {
  return !isa<tensor::ParallelInsertSliceOp, tensor::DimOp, tensor::ExtractOp>(
             op) &&
         !isa<linalg::LinalgOp>(op->getParentOp());
}

bool mutation::addLayer(Mutant &m) {
  OpOperand *use = m.pickUse([](OpOperand &own) {
    return isLayerInput(own.get()) && isOnTensorLevel(own.getOwner());
  });
  if (use)
    use->set(Layers(m, use->getOwner()).addRoundTrip(use->get()));
  return use != nullptr;
}

/// The result of the dispatch region that `use` gives a value to, if only the
/// function's return uses it. Otherwise null.
static Value findReturnedResult(Mutant &m, OpOperand &use) {
  Operation *region = use.getOwner()->getParentOp();
  if (!isExit(use.getOwner()) || !isNamed(region, kDispatchRegion) ||
      use.getOperandNumber() >= region->getNumResults())
    return nullptr;
  Value result = region->getResult(use.getOperandNumber());
  return result.hasOneUse() && *result.user_begin() == &m.getBody().back() &&
                 ShapedType::isStaticShape(getShape(result.getType()))
             ? result
             : nullptr;
}

bool mutation::addConsumers(Mutant &m) {
  Operation *exit = &m.getBody().back();
  // Either they go on from a result of the function, or give it another.
  OpOperand *use = m.pickUse([&](OpOperand &own) {
    return isLayerInput(own.get()) &&
           (own.getOwner() == exit || findReturnedResult(m, own));
  });
  Value x = m.pickValue(exit, isLayerInput);
  if (use && (!x || m.choices.chance(65)))
    x = use->get();
  else
    use = nullptr;
  if (!x)
    return false;
  Layers layers(m, use ? use->getOwner() : exit);
  for (unsigned left = 1 + m.choices.weighted({4, 3, 1}); left; --left)
    x = layers.addAny(x);
  if (!use)
    m.returnToo(x);
  else if (Value result = findReturnedResult(m, *use))
    result.setType(x.getType());
  if (use)
    use->set(x);
  return true;
}

bool mutation::changeLayout(Mutant &m) {
  auto getMaps = [](Operation *op) {
    return dyn_cast_if_present<ArrayAttr>(findProperty(op, "indexing_maps"));
  };
  OpOperand *use = m.pickUse([&](OpOperand &own) {
    Operation *op = own.getOwner();
    auto type = dyn_cast<RankedTensorType>(own.get().getType());
    return type && type.getRank() > 1 && !type.getEncoding() && getMaps(op) &&
           getMaps(op).size() == op->getNumOperands() &&
           (isa<linalg::GenericOp>(op) ||
            op->getName().getDialectNamespace() == "iree_linalg_ext");
  });
  if (!use)
    return false;
  Operation *op = use->getOwner();
  unsigned number = use->getOperandNumber();
  auto type = cast<RankedTensorType>(use->get().getType());
  SmallVector<int64_t> order = m.choices.permutation(type.getRank());
  SmallVector<Attribute> maps(getMaps(op).getValue());
  maps[number] =
      AffineMapAttr::get(cast<AffineMapAttr>(maps[number])
                             .getValue()
                             .getSubMap(llvm::to_vector_of<unsigned>(order)));
  setProperty(op, "indexing_maps", m.builder.getArrayAttr(maps));

  RankedTensorType turned =
      type.clone(applyPermutation(type.getShape(), order));
  m.builder.setInsertionPoint(op);
  if (!hasContents(use->get()))
    use->set(tensor::EmptyOp::create(
        m.builder,
        applyPermutation(
            tensor::getMixedSizes(m.builder, op->getLoc(), use->get()), order),
        type.getElementType()));
  else if (type.hasStaticShape() && isa<BlockArgument>(use->get()))
    use->set(m.addArgument(turned));
  else
    use->set(Layers(m, op).addTranspose(use->get(), order));

  // The last operands are the inits, whose types the results have.
  unsigned numInputs = op->getNumOperands() - op->getNumResults();
  if (number < numInputs)
    return true;
  Value result = op->getResult(number - numInputs);
  result.setType(turned);
  auto uses = llvm::to_vector(llvm::make_pointer_range(result.getUses()));
  llvm::erase_if(uses, [&](OpOperand *own) {
    return own->getOwner() == &m.getBody().back();
  });
  if (uses.empty())
    return true;
  Value back = Layers(m, op->getNextNode())
                   .addTranspose(result, invertPermutationVector(order));
  for (OpOperand *own : uses)
    own->set(back);
  return true;
}
