#include "compiler/Faults.h"

#include "compiler/Fusion.h"
#include "compiler/SharedTensors.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace forall;

static scf::ForOp asProducerLoop(Operation *op) {
  return op->hasAttr(kProducerLoopAttr) ? dyn_cast<scf::ForOp>(op) : nullptr;
}

/// `op` as an `OpT` directly inside a fused producer's loop.
template <typename OpT>
static OpT inProducerLoop(Operation *op) {
  return isa<OpT>(op) && asProducerLoop(op->getParentOp()) ? cast<OpT>(op)
                                                           : nullptr;
}

static bufferization::AllocTensorOp asExchangeBuffer(Operation *op) {
  auto buffer = dyn_cast<bufferization::AllocTensorOp>(op);
  return buffer && isWorkgroupSpace(buffer.getMemorySpaceAttr()) ? buffer
                                                                 : nullptr;
}

static void addOne(RewriterBase &rewriter, OpOperand &operand) {
  Location loc = operand.getOwner()->getLoc();
  operand.set(
      arith::AddIOp::create(rewriter, loc, operand.get(),
                            arith::ConstantIndexOp::create(rewriter, loc, 1)));
}

template <bool KeepEntry, bool KeepExit>
static bool dropBarriers(RewriterBase &rewriter, Operation *op) {
  auto region = dyn_cast<iree_gpu::BarrierRegionOp>(op);
  if (region)
    inlineBarrierRegion(rewriter, region, KeepEntry, KeepExit);
  return region;
}

static bool addDivergentBarrier(RewriterBase &rewriter, Operation *op) {
  auto yield = inProducerLoop<scf::YieldOp>(op);
  if (!yield)
    return false;
  yield->setOperands(iree_gpu::ValueBarrierOp::create(rewriter, op->getLoc(),
                                                      op->getOperandTypes(),
                                                      op->getOperands())
                         .getResults());
  return true;
}

static bool startLate(RewriterBase &rewriter, Operation *op) {
  scf::ForOp loop = asProducerLoop(op);
  if (loop)
    addOne(rewriter, loop.getLowerBoundMutable());
  return loop;
}

static bool roundBoundDown(RewriterBase &rewriter, Operation *op) {
  scf::ForOp loop = asProducerLoop(op);
  if (!loop)
    return false;
  Value remainder = arith::RemUIOp::create(
      rewriter, op->getLoc(), loop.getUpperBound(), loop.getStep());
  loop.setUpperBound(arith::SubIOp::create(rewriter, op->getLoc(),
                                           loop.getUpperBound(), remainder));
  return true;
}

static bool lengthenStep(RewriterBase &rewriter, Operation *op) {
  scf::ForOp loop = asProducerLoop(op);
  if (loop)
    addOne(rewriter, loop.getStepMutable());
  return loop;
}

template <bool ReverseResults>
static bool reverseBasis(RewriterBase &rewriter, Operation *op) {
  auto split = inProducerLoop<affine::AffineDelinearizeIndexOp>(op);
  if (!split)
    return false;
  SmallVector<Value> results =
      affine::AffineDelinearizeIndexOp::create(
          rewriter, op->getLoc(), split.getLinearIndex(),
          llvm::to_vector(llvm::reverse(split.getMixedBasis())))
          .getResults();
  if (ReverseResults)
    std::ranges::reverse(results);
  rewriter.replaceOp(op, results);
  return true;
}

static bool useInnermostId(RewriterBase &rewriter, Operation *op) {
  auto id = dyn_cast<affine::AffineLinearizeIndexOp>(op);
  if (id)
    rewriter.replaceOp(op, id.getMultiIndex().back());
  return id;
}

static bool makePrivate(RewriterBase &, Operation *op) {
  bufferization::AllocTensorOp buffer = asExchangeBuffer(op);
  if (buffer)
    buffer.removeMemorySpaceAttr();
  return buffer;
}

static bool mergeBuffers(RewriterBase &rewriter, Operation *op) {
  bufferization::AllocTensorOp first = asExchangeBuffer(op);
  for (Operation *other = op->getNextNode(); first && other;
       other = other->getNextNode()) {
    bufferization::AllocTensorOp second = asExchangeBuffer(other);
    if (second && second.getType() == first.getType() &&
        llvm::equal(second.getDynamicSizes(), first.getDynamicSizes())) {
      rewriter.replaceOp(second, first);
      return true;
    }
  }
  return false;
}

static bool loseInsert(RewriterBase &rewriter, Operation *op) {
  auto insert = inProducerLoop<tensor::InsertSliceOp>(op);
  if (!insert || !insert.getDest().getDefiningOp<tensor::InsertSliceOp>())
    return false;
  rewriter.replaceOp(op, insert.getDest());
  return true;
}

static bool zeroOffset(RewriterBase &rewriter, Operation *op) {
  auto insert = inProducerLoop<tensor::InsertSliceOp>(op);
  if (!insert || insert.getOffsets().empty())
    return false;
  insert.getOffsetsMutable()[0].set(
      arith::ConstantIndexOp::create(rewriter, op->getLoc(), 0));
  return true;
}

static bool defineTooLate(RewriterBase &rewriter, Operation *op) {
  if (!inProducerLoop<affine::AffineApplyOp>(op) || op->use_empty())
    return false;
  rewriter.moveOpBefore(op, op->getBlock()->getTerminator());
  return true;
}

static bool dropShuffleStep(RewriterBase &rewriter, Operation *op) {
  auto shuffle = dyn_cast<gpu::ShuffleOp>(op);
  if (!shuffle || !shuffle->hasOneUse() ||
      shuffle->user_begin()->getNumResults() != 1)
    return false;
  rewriter.replaceOp(*shuffle->user_begin(), shuffle.getValue());
  rewriter.eraseOp(shuffle);
  return true;
}

static bool dropKernelBarriers(RewriterBase &rewriter, Operation *op) {
  bool dropped = false;
  if (isa<gpu::LaunchOp>(op))
    op->walk([&](gpu::BarrierOp barrier) {
      rewriter.eraseOp(barrier);
      dropped = true;
    });
  return dropped;
}

static constexpr Fault kFaults[] = {
    {"missing-entry-barrier", "pair", "a barrier region does not wait first",
     dropBarriers<false, true>},
    {"missing-exit-barrier", "pair", "a barrier region does not wait last",
     dropBarriers<true, false>},
    {"missing-barriers", "pair", "a barrier region does not wait at all",
     dropBarriers<false, false>},
    {"divergent-barrier", "pair", "a barrier sits in the uneven producer loop",
     addDivergentBarrier},
    {"wrong-loop-start", "pair", "the producer loop starts one too late",
     startLate},
    {"wrong-loop-bound", "pair",
     "the producer loop skips its last, partial round", roundBoundDown},
    {"wrong-loop-step", "pair", "the producer loop's step is one too long",
     lengthenStep},
    {"wrong-delinearize-basis", "pair",
     "producer ids are split with the basis reversed", reverseBasis<false>},
    {"wrong-worker-id", "pair", "a worker's id ignores its outer dimensions",
     useInnermostId},
    {"private-buffer", "pair", "the exchange buffer is not shared",
     makePrivate},
    {"merged-buffers", "pair", "two exchange buffers of one type become one",
     mergeBuffers},
    {"lost-insert", "pair", "the producer's second insert is dropped",
     loseInsert},
    {"wrong-slice-offset", "pair", "an insert loses its offset", zeroOffset},
    {"use-before-def", "pair", "an offset is computed after its use",
     defineTooLate},
    {"reversed-delinearize", "pair",
     "harmless: basis and results are both reversed", reverseBasis<true>,
     /*harmless=*/true},
    {"missing-shuffle-step", "gpu-reduction",
     "a warp reduction skips one shuffle", dropShuffleStep},
    {"missing-kernel-barriers", "gpu-reduction",
     "a launch loses its gpu.barrier ops", dropKernelBarriers},
};

ArrayRef<Fault> forall::getFaults() { return kFaults; }

const Fault *forall::findFault(StringRef name) {
  for (const Fault &fault : kFaults)
    if (fault.name == name)
      return &fault;
  return nullptr;
}

bool forall::inject(const Fault &fault, Operation *root) {
  IRRewriter rewriter(root->getContext());
  return root
      ->walk([&](Operation *op) {
        if (op == root)
          return WalkResult::advance();
        rewriter.setInsertionPoint(op);
        return fault.apply(rewriter, op) ? WalkResult::interrupt()
                                         : WalkResult::advance();
      })
      .wasInterrupted();
}
