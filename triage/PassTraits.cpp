// The traits of a step that works on a whole function.

#include "triage/Traits.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Interfaces/VectorInterfaces.h"

using namespace mlir;
using namespace forall;

/// Whether the name of `op` tells one program from most others.
static bool isNotable(Operation *op) {
  return !op->mightHaveTrait<OpTrait::IsTerminator>() &&
         !llvm::is_contained(
             {"arith", "builtin", "func", "hal", "index", "ub", "util"},
             op->getName().getDialectNamespace()) &&
         !llvm::is_contained({"affine.apply", "affine.load", "affine.store",
                              "linalg.index", "memref.dim", "memref.load",
                              "memref.store", "tensor.dim", "tensor.empty",
                              "tensor.parallel_insert_slice"},
                             op->getName().getStringRef());
}

/// Whether `op` stores to a buffer that an earlier op of its function loads.
static bool overwritesRead(Operation *op) {
  auto store = dyn_cast<affine::AffineWriteOpInterface>(op);
  if (!store)
    return false;
  bool isRead = false;
  op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>()->walk(
      [&](Operation *other) {
        auto load = dyn_cast<affine::AffineReadOpInterface>(other);
        isRead |= load && load.getMemRef() == store.getMemRef();
        return WalkResult(success(other != op));
      });
  return isRead;
}

void forall::findPassTraits(Operation *op,
                            function_ref<void(StringRef, bool)> add) {
  add(op->getName().getStringRef(), isNotable(op));
  add("unsigned", isa<arith::ExtUIOp, arith::UIToFPOp>(op));
  add("call", isa<CallOpInterface>(op));
  add("overwrites-read", overwritesRead(op));
  if (auto transfer = dyn_cast<VectorTransferOpInterface>(op))
    add("mask-operand", bool(transfer.getMask()));
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    bool reduces = structured.getNumReductionLoops() > 0;
    add("matmul", linalg::isaContractionOpInterface(structured));
    for (Value input : structured.getDpsInputs())
      add("reduction",
          reduces && isa_and_present<TilingInterface, LoopLikeOpInterface>(
                         input.getDefiningOp()));
    for (OpOperand &init : structured.getDpsInitsMutable())
      add("reads-init", !reduces && !isa<linalg::MapOp>(op) &&
                            structured.payloadUsesValueFromOperand(&init));
  }
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  if (!loop)
    return;
  std::optional<SmallVector<OpFoldResult>> bounds = loop.getLoopUpperBounds();
  add("dynamic-bound", !bounds || !getConstantIntValues(*bounds));
  if (std::optional<SmallVector<OpFoldResult>> steps = loop.getLoopSteps())
    add("loop-step", !areAllConstantIntValue(*steps, 1));
  for (OpFoldResult bound :
       loop.getLoopLowerBounds().value_or(SmallVector<OpFoldResult>()))
    add("negative-bound", getConstantIntValue(bound).value_or(0) < 0);
}
