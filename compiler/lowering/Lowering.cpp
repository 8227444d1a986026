#include "compiler/lowering/Lowering.h"

#include "compiler/IREECodegenOps.h"
#include "compiler/Loops.h"

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;
using namespace forall;

static LogicalResult bufferize(ModuleOp module) {
  bufferization::OneShotBufferizationOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.allowReturnAllocsFromLoops = true;
  options.setFunctionBoundaryTypeConversion(
      bufferization::LayoutMapOption::IdentityLayoutMap);
  bufferization::BufferizationState state;
  return bufferization::runOneShotModuleBufferize(module, options, state);
}

LogicalResult forall::lowerToGpu(ModuleOp module) {
  module->walk([](Operation *op) {
    if (isa<iree_codegen::FusionBarrierOp, iree_codegen::SwizzleHintOp>(op))
      IRRewriter(op).replaceOp(op, op->getOperands());
  });
  if (failed(materializeSharedTensors(module)))
    return failure();
  // Bufferization takes the functions of one module, not those nested deeper.
  if (module->walk([](ModuleOp inner) { return WalkResult(bufferize(inner)); })
          .wasInterrupted())
    return failure();

  SmallVector<scf::ForallOp> outermost;
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto loop = dyn_cast<scf::ForallOp>(op);
    bool mapped = loop && getLevel(loop) != Level::Unmapped;
    if (mapped)
      outermost.push_back(loop);
    return mapped || isa<gpu::LaunchOp>(op) ? WalkResult::skip()
                                            : WalkResult::advance();
  });
  for (scf::ForallOp loop : outermost)
    if (failed(distributeToLaunch(loop)))
      return failure();
  return success();
}
