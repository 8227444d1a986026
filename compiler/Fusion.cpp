// Carries out a planned fusion. Nothing here can fail.

#include "compiler/Fusion.h"

#include "compiler/Loops.h"
#include "compiler/SharedTensors.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace forall;

namespace {
class Fuser {
public:
  Fuser(RewriterBase &rewriter, FusionPlan plan);

  void fuseAsShuffle();
  void fuseAsReadRegion();
  void fuseAsWriteRegion();

private:
  SmallVector<tensor::ParallelInsertSliceOp> moveBody(Value id, Value contents);
  Value buildProducerLoop(Value buffer);
  Value buildExchangeBuffer();
  iree_gpu::BarrierRegionOp openRegion(Value input, Type result, Location at);
  void finish(Value replacement);

  RewriterBase &rewriter;
  FusionPlan plan;
  Location loc;
  Value init;
  SmallVector<OpFoldResult> producerExtents, workerExtents;
  /// The row-major position of a worker among all workers.
  Value workerId;
};
} // namespace

/// Leaves the insertion point at the start of the consumer, after `workerId`.
Fuser::Fuser(RewriterBase &rewriter, FusionPlan fusionPlan)
    : rewriter(rewriter), plan(std::move(fusionPlan)),
      loc(plan.producer.getLoc()), init(plan.producer.getOutputs()[0]) {
  rewriter.setInsertionPoint(plan.workerLoops.front());
  producerExtents = buildExtents(rewriter, plan.producer);
  SmallVector<Value> coordinates;
  for (scf::ForallOp loop : plan.workerLoops) {
    llvm::append_range(workerExtents, buildExtents(rewriter, loop));
    llvm::append_range(coordinates, loop.getInductionVars());
  }
  rewriter.setInsertionPointToStart(plan.workerLoops.back().getBody());
  workerId = buildLinearize(rewriter, loc, coordinates, workerExtents);
}

/// Moves the producer's body here as iteration `id`, taking slices of its
/// shared output from `contents`. Returns the inserts, which stay behind.
SmallVector<tensor::ParallelInsertSliceOp> Fuser::moveBody(Value id,
                                                           Value contents) {
  scf::ForallOp producer = plan.producer;
  rewriter.replaceAllUsesWith(
      producer.getInductionVars(),
      buildDelinearize(rewriter, loc, id, producerExtents));
  // An op on the whole output would overwrite the slices of other workers.
  Value output = producer.getRegionIterArgs()[0];
  rewriter.replaceUsesWithIf(output, contents, [](OpOperand &use) {
    return isa<tensor::ExtractSliceOp>(use.getOwner());
  });
  rewriter.replaceAllUsesWith(output, init);
  for (Operation &op :
       llvm::make_early_inc_range(producer.getBody()->without_terminator()))
    rewriter.moveOpBefore(&op, rewriter.getInsertionBlock(),
                          rewriter.getInsertionPoint());
  return llvm::to_vector(producer.getTerminator()
                             .getRegion()
                             .getOps<tensor::ParallelInsertSliceOp>());
}

/// Spreads the producer's iterations over the workers, writing to `buffer`.
Value Fuser::buildProducerLoop(Value buffer) {
  std::optional<int64_t> count = getStaticCount(plan.producer);
  bool divides =
      count && plan.workerCount > 0 && *count % *plan.workerCount == 0;
  Value start =
      divides ? arith::ConstantIndexOp::create(rewriter, loc, 0) : workerId;
  Value end = buildProduct(rewriter, loc, producerExtents);
  // Without workers the loop is never reached, but its step must be positive.
  Value step = plan.workerCount == 0
                   ? arith::ConstantIndexOp::create(rewriter, loc, 1)
                   : buildProduct(rewriter, loc, workerExtents);
  auto loop = scf::ForOp::create(rewriter, loc, start, end, step, buffer);
  loop->setAttr(kProducerLoopAttr, rewriter.getUnitAttr());

  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPointToStart(loop.getBody());
  Value id = loop.getInductionVar();
  if (divides)
    id = arith::AddIOp::create(rewriter, loc, id, workerId);
  Value filled = loop.getRegionIterArg(0);
  for (tensor::ParallelInsertSliceOp insert : moveBody(id, filled))
    filled = tensor::InsertSliceOp::create(
        rewriter, insert.getLoc(), insert.getSource(), filled,
        insert.getMixedOffsets(), insert.getMixedSizes(),
        insert.getMixedStrides());
  scf::YieldOp::create(rewriter, loc, filled);
  return loop.getResult(0);
}

Value Fuser::buildExchangeBuffer() {
  auto empty = init.getDefiningOp<tensor::EmptyOp>();
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(empty);
  auto buffer = bufferization::AllocTensorOp::create(
      rewriter, empty.getLoc(), empty.getType(), empty.getDynamicSizes());
  buffer.setMemorySpaceAttr(
      rewriter.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup));
  return buffer;
}

/// Creates a barrier region and moves the insertion point into it.
iree_gpu::BarrierRegionOp Fuser::openRegion(Value input, Type result,
                                            Location at) {
  auto region = iree_gpu::BarrierRegionOp::create(rewriter, at, result, input);
  rewriter.createBlock(&region.getRegion(), {}, input.getType(), at);
  return region;
}

void Fuser::finish(Value replacement) {
  rewriter.replaceOp(plan.producer, replacement);
  if (auto empty = init.getDefiningOp<tensor::EmptyOp>();
      empty && empty->use_empty())
    rewriter.eraseOp(empty);
}

void Fuser::fuseAsShuffle() {
  tensor::ParallelInsertSliceOp write = moveBody(workerId, init).front();
  Value shared = init;
  if (plan.options.addressSpace) {
    auto empty = init.getDefiningOp<tensor::EmptyOp>();
    rewriter.setInsertionPoint(plan.workerLoops.front());
    shared = memref::AllocOp::create(
        rewriter, empty.getLoc(),
        MemRefType::get(empty.getType().getShape(),
                        empty.getType().getElementType(), AffineMap(),
                        rewriter.getAttr<gpu::AddressSpaceAttr>(
                            *plan.options.addressSpace)),
        empty.getDynamicSizes());
  }
  tensor::ExtractSliceOp read = plan.read;
  rewriter.setInsertionPoint(read);
  rewriter.replaceOpWithNewOp<iree_gpu::ShuffleTensorOp>(
      read, read.getType(), write.getSource(), write.getOffsets(),
      write.getSizes(), write.getStrides(), write.getStaticOffsets(),
      write.getStaticSizes(), write.getStaticStrides(), shared,
      read.getOffsets(), read.getSizes(), read.getStrides(),
      read.getStaticOffsets(), read.getStaticSizes(), read.getStaticStrides());
  finish(init);
}

void Fuser::fuseAsReadRegion() {
  Value filled = buildProducerLoop(buildExchangeBuffer());
  tensor::ExtractSliceOp read = plan.read;
  rewriter.setInsertionPoint(read);
  auto region = openRegion(filled, read.getType(), read.getLoc());
  rewriter.replaceAllUsesWith(read, region.getResult(0));
  auto yield =
      iree_gpu::YieldOp::create(rewriter, read.getLoc(), read.getResult());
  for (Operation *reshape : plan.reshapes)
    rewriter.moveOpBefore(reshape, yield);
  rewriter.moveOpBefore(read, yield);
  finish(region.getBody()->getArgument(0));
}

/// Gives a private copy to every op that might write to a view of `shared`.
static void protectFromWrites(RewriterBase &rewriter, Value shared) {
  for (OpOperand *use :
       llvm::to_vector(llvm::make_pointer_range(shared.getUses()))) {
    Operation *user = use->getOwner();
    if (isa<tensor::ExtractSliceOp, tensor::ExpandShapeOp,
            tensor::CollapseShapeOp, tensor::CastOp>(user)) {
      protectFromWrites(rewriter, user->getResult(0));
      continue;
    }
    auto style = dyn_cast<DestinationStyleOpInterface>(user);
    if (style ? !style.isDpsInit(use)
              : isa<tensor::DimOp, tensor::ExtractOp, tensor::PadOp,
                    tensor::ParallelInsertSliceOp>(user))
      continue;
    rewriter.setInsertionPoint(user);
    Value copy = buildCopy(rewriter, user->getLoc(), shared);
    rewriter.modifyOpInPlace(user, [&] { use->set(copy); });
  }
}

void Fuser::fuseAsWriteRegion() {
  auto region = openRegion(buildExchangeBuffer(), init.getType(), loc);
  Value filled = buildProducerLoop(region.getBody()->getArgument(0));
  iree_gpu::YieldOp::create(rewriter, loc, filled);
  for (Operation *reshape : llvm::reverse(plan.reshapes))
    rewriter.moveOpAfter(reshape, region);
  finish(region.getResult(0));
  protectFromWrites(rewriter, region.getResult(0));
}

void forall::fuse(RewriterBase &rewriter, FusionPlan plan) {
  OpBuilder::InsertionGuard guard(rewriter);
  FusionForm form = plan.options.form;
  Fuser fuser(rewriter, std::move(plan));
  switch (form) {
  case FusionForm::Shuffle:
    return fuser.fuseAsShuffle();
  case FusionForm::ReadRegion:
    return fuser.fuseAsReadRegion();
  case FusionForm::WriteRegion:
    return fuser.fuseAsWriteRegion();
  }
}
