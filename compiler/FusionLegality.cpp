// Decides whether two loops can be fused. Nothing here changes the IR.

#include "compiler/Fusion.h"
#include "compiler/IREEGPUOps.h"
#include "compiler/Loops.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace forall;
using llvm::createStringError;
using llvm::Error;

std::optional<FusionForm> forall::parseFusionForm(StringRef name) {
  return llvm::StringSwitch<std::optional<FusionForm>>(name)
      .Case("shuffle", FusionForm::Shuffle)
      .Case("read_region", FusionForm::ReadRegion)
      .Case("write_region", FusionForm::WriteRegion)
      .Default(std::nullopt);
}

static bool isReshape(Operation *op) {
  return isa<tensor::ExpandShapeOp, tensor::CollapseShapeOp>(op);
}

scf::ForallOp forall::findConsumer(scf::ForallOp producer) {
  SmallVector<Operation *> users(producer->getUsers());
  while (!users.empty()) {
    Operation *user = users.pop_back_val();
    auto loop = user->getParentOfType<scf::ForallOp>();
    if (loop && !loop->isAncestor(producer))
      return loop;
    if (isReshape(user))
      llvm::append_range(users, user->getUsers());
  }
  return nullptr;
}

static Error checkLoop(scf::ForallOp loop, StringRef role) {
  if (!isWithinWorkgroup(getLevel(loop)))
    return createStringError("the " + role +
                             " is not mapped to threads, warps or lanes");
  if (!loop.isNormalized())
    return createStringError("the " + role +
                             " needs lower bounds of zero and steps of one");
  auto mapping = loop.getDeviceMappingAttrs();
  for (auto [outer, inner] : llvm::zip(mapping, llvm::drop_begin(mapping)))
    if (outer.getMappingId() != inner.getMappingId() + 1)
      return createStringError("the mapping of the " + role +
                               " does not descend by one");
  return Error::success();
}

/// Only workgroups have exchange buffers of their own.
static Error checkSurroundings(Operation *op, StringRef role) {
  while ((op = op->getParentOp())) {
    auto loop = dyn_cast<scf::ForallOp>(op);
    if (loop ? getLevel(loop) != Level::Block
             : isa<scf::ParallelOp, gpu::LaunchOp>(op))
      return createStringError(
          "the " + role + " is inside a parallel loop not mapped to blocks");
  }
  return Error::success();
}

static Error findWorkers(scf::ForallOp consumer, FusionPlan &plan) {
  if (Error error = checkLoop(consumer, "consumer"))
    return error;
  Level from = getLevel(plan.producer), into = getLevel(consumer);
  if (from != (into == Level::Warp ? Level::Warp : Level::Thread))
    return createStringError("a " + getName(from) +
                             " loop does not fuse into a " + getName(into) +
                             " loop");
  if (into == Level::Lane) {
    auto warps = dyn_cast<scf::ForallOp>(consumer->getParentOp());
    if (!warps || getLevel(warps) != Level::Warp)
      return createStringError(
          "the lane loop is not directly inside a warp loop");
    if (Error error = checkLoop(warps, "warp loop"))
      return error;
    if (!llvm::all_of(consumer.getDynamicUpperBound(), [&](Value bound) {
          return warps.isDefinedOutsideOfLoop(bound);
        }))
      return createStringError("the number of lanes may differ between warps");
    plan.workerLoops.push_back(warps);
  }
  plan.workerLoops.push_back(consumer);

  plan.workerCount = 1;
  for (scf::ForallOp loop : plan.workerLoops) {
    std::optional<int64_t> count = getStaticCount(loop);
    plan.workerCount = count && plan.workerCount
                           ? std::optional(*count * *plan.workerCount)
                           : std::nullopt;
  }
  return checkSurroundings(plan.workerLoops.front(), "consumer");
}

static Error findRead(scf::ForallOp consumer, FusionPlan &plan) {
  bool wrapsRead = plan.options.form != FusionForm::WriteRegion;
  Operation *user = plan.producer;
  bool inside = false;
  while (true) {
    if (!user->hasOneUse())
      return createStringError(user->use_empty()
                                   ? "the producer's result is not used"
                                   : "the producer's result has a second user");
    user = *user->user_begin();
    inside = consumer->isProperAncestor(user);
    if (!isReshape(user) || (inside && !wrapsRead))
      break;
    if (!inside && !user->getBlock()->findAncestorOpInBlock(*consumer))
      return createStringError("a reshape of the producer's result is out of "
                               "the consumer's reach");
    plan.reshapes.push_back(user);
  }
  if (!inside)
    return createStringError(
        "the producer's result is used outside the consumer's body");
  if (!wrapsRead)
    return Error::success();
  // Every worker has to reach the barriers that go around the read.
  plan.read = dyn_cast<tensor::ExtractSliceOp>(user);
  if (!plan.read || user->getParentOp() != consumer)
    return createStringError("this form needs the result to be read by a "
                             "tensor.extract_slice directly in the consumer");
  return Error::success();
}

/// The producer's work moves past other ops, and may be repeated.
static bool isMovable(scf::ForallOp producer) {
  return !producer
              ->walk([](Operation *op) {
                bool harmless =
                    op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
                    isMemoryEffectFree(op) ||
                    isa<bufferization::AllocTensorOp, iree_gpu::ShuffleTensorOp,
                        tensor::ParallelInsertSliceOp>(op);
                if (auto style = dyn_cast<DestinationStyleOpInterface>(op))
                  harmless &= llvm::none_of(op->getOperandTypes(),
                                            llvm::IsaPred<BaseMemRefType>);
                return harmless ? WalkResult::advance()
                                : WalkResult::interrupt();
              })
              .wasInterrupted();
}

static Error checkProducer(const FusionPlan &plan) {
  scf::ForallOp producer = plan.producer;
  std::optional<int64_t> count = getStaticCount(producer);
  bool oneEach = count && count == plan.workerCount;
  bool shuffles = plan.options.form == FusionForm::Shuffle;
  if (!isMovable(producer))
    return createStringError("the producer has side effects");
  if (!oneEach && containsBarrier(producer))
    return createStringError("the producer holds a barrier, which needs equal "
                             "static worker counts");
  if (!producer.getOutputs()[0].getDefiningOp<tensor::EmptyOp>() &&
      (!shuffles || plan.options.addressSpace))
    return createStringError("the producer's init is not a tensor.empty");
  if (!shuffles)
    return Error::success();

  if (!oneEach)
    return createStringError("a shuffle needs equal static worker counts");
  if (!plan.reshapes.empty())
    return createStringError("a shuffle cannot reshape");
  if (!llvm::hasSingleElement(producer.getTerminator().getYieldingOps()))
    return createStringError("a shuffle writes exactly one slice");
  if (plan.options.addressSpace &&
      *plan.options.addressSpace != gpu::AddressSpace::Workgroup &&
      *plan.options.addressSpace != gpu::AddressSpace::Global)
    return createStringError("workers cannot exchange through private memory");
  return Error::success();
}

llvm::Expected<FusionPlan> forall::planFusion(scf::ForallOp producer,
                                              scf::ForallOp consumer,
                                              const FusionOptions &options) {
  if (producer.getNumResults() != 1)
    return createStringError("the producer must have exactly one result");
  if (!llvm::all_of(producer.getTerminator().getYieldingOps(),
                    llvm::IsaPred<tensor::ParallelInsertSliceOp>))
    return createStringError("the producer ends in something other than "
                             "tensor.parallel_insert_slice");
  // A nest of warps and lanes may be named by either of its loops.
  if (scf::ForallOp inner = findConsumer(producer);
      inner && inner->getParentOp() == consumer &&
      getLevel(inner) == Level::Lane && getLevel(producer) == Level::Thread)
    consumer = inner;
  FusionPlan plan{.options = options, .producer = producer};
  if (Error error = checkLoop(producer, "producer"))
    return error;
  if (Error error = checkSurroundings(producer, "producer"))
    return error;
  if (Error error = findWorkers(consumer, plan))
    return error;
  if (Error error = findRead(consumer, plan))
    return error;
  if (Error error = checkProducer(plan))
    return error;
  return plan;
}
