#include "oracles/trials/entry/Scalable.h"

#include "core/Tensor.h"
#include "oracles/dialects/Records.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace forall;

/// `type`, with each scalable dimension `scale` times its size.
static Type fixScale(Type type, int64_t scale) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector || !vector.isScalable())
    return type;
  Shape sizes(vector.getShape());
  for (auto [size, grows] : llvm::zip_equal(sizes, vector.getScalableDims()))
    size *= grows ? scale : 1;
  return VectorType::get(sizes, vector.getElementType());
}

bool forall::isScalable(Operation *op) {
  auto grows = [](Type type) { return fixScale(type, 1) != type; };
  return isa<vector::VectorScaleOp>(op) ||
         llvm::any_of(op->getResultTypes(), grows) ||
         (isa_and_present<vector::VectorDialect>(op->getDialect()) &&
          llvm::any_of(op->getOperandTypes(), grows));
}

void forall::fixVectorScale(func::FuncOp function, int64_t scale) {
  auto fixType = [&](Type type) { return fixScale(type, scale); };
  auto fix = [&](Value value) { value.setType(fixType(value.getType())); };
  SmallVector<Operation *> mixed;
  bool isAny = false;
  function.walk([&](Operation *op) {
    // The verifier lets these pair a scalable dimension with a fixed one.
    if (isa<vector::ContractionOp, vector::TransferReadOp,
            vector::TransferWriteOp, vector::MaskOp, vector::BroadcastOp,
            vector::ShapeCastOp>(op))
      mixed.push_back(op);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        llvm::for_each(block.getArguments(), fix);
    if (!isScalable(op))
      return;
    isAny = true;
    if (auto mask = dyn_cast<vector::ConstantMaskOp>(op)) {
      Shape sizes(mask.getMaskDimSizes());
      for (auto [size, grows] :
           llvm::zip(sizes, mask.getType().getScalableDims()))
        size *= grows ? scale : 1;
      mask.setMaskDimSizes(sizes);
    }
    llvm::for_each(op->getResults(), fix);
    if (auto splat = isa<arith::ConstantOp>(op)
                         ? op->getAttrOfType<SplatElementsAttr>("value")
                         : nullptr)
      op->setAttr("value", splat.resizeSplat(
                               cast<ShapedType>(op->getResult(0).getType())));
    if (isa<vector::VectorScaleOp>(op)) {
      OpBuilder builder(op);
      op->replaceAllUsesWith(
          arith::ConstantIndexOp::create(builder, op->getLoc(), scale));
      op->erase();
    }
  });
  ScopedDiagnosticHandler silence(function.getContext(), [](Diagnostic &) {});
  for (Operation *op : mixed)
    if (isAny && failed(op->getName().verifyInvariants(op)))
      markUnsupported(function,
                      strfmt("has a '{0}' that is valid only if vscale is 1",
                             op->getName()));
  function.setType(FunctionType::get(
      function.getContext(), function.front().getArgumentTypes(),
      llvm::map_to_vector(function.getResultTypes(), fixType)));
}
