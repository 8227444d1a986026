// Rewrites workgroup tensors as memrefs.
//
// Views become memref views. Every other user gets a `to_tensor` of its own,
// right in front of it, so that bufferization sees no chain that it could cut
// with a copy. The memrefs are cast to the default memory space, because
// bufferization puts a private copy into the space of its source.

#include "compiler/Loops.h"
#include "compiler/SharedTensors.h"
#include "compiler/lowering/Lowering.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace forall;

namespace {
class Materializer {
public:
  explicit Materializer(MLIRContext *context) : rewriter(context) {}
  LogicalResult run(Operation *root);

private:
  LogicalResult rewrite(Operation *op);
  bool rewriteAlloc(bufferization::AllocTensorOp op);
  bool rewriteView(Operation *op);
  bool rewriteInsert(OffsetSizeAndStrideOpInterface op, OpOperand &source,
                     OpOperand &destination);
  bool rewriteBarrier(iree_gpu::ValueBarrierOp op);
  bool rewriteShuffle(iree_gpu::ShuffleTensorOp op);
  LogicalResult rewriteYield(scf::YieldOp op);
  void rewriteUser(Operation *op);

  Value allocate(RankedTensorType type, ValueRange dynamicSizes);
  Value toDefaultSpace(Value buffer);
  Value subview(Value buffer, const Slice &slice, ShapedType like);
  Value toTensor(Value buffer, Type type, bool writable);
  Value read(Value tensor);
  void store(Value tensor, Value buffer);
  bool replace(Operation *op, ValueRange buffers);

  IRRewriter rewriter;
  Location loc = rewriter.getUnknownLoc();
  /// The memref behind each workgroup tensor.
  DenseMap<Value, Value> buffers;
  DenseSet<OpOperand *> copiedInits;
  SmallVector<Operation *> replaced;
};
} // namespace

Value Materializer::toDefaultSpace(Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  if (!type.getMemorySpace())
    return buffer;
  MemRefType plain = MemRefType::Builder(type).setMemorySpace(nullptr);
  return memref::MemorySpaceCastOp::create(rewriter, loc, plain, buffer);
}

Value Materializer::allocate(RankedTensorType type, ValueRange dynamicSizes) {
  auto space =
      rewriter.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup);
  return toDefaultSpace(memref::AllocOp::create(
      rewriter, loc,
      MemRefType::get(type.getShape(), type.getElementType(), AffineMap(),
                      space),
      dynamicSizes));
}

Value Materializer::subview(Value buffer, const Slice &slice, ShapedType like) {
  MemRefType type = memref::SubViewOp::inferRankReducedResultType(
      like.getShape(), cast<MemRefType>(buffer.getType()), slice.offsets,
      slice.sizes, slice.strides);
  return memref::SubViewOp::create(rewriter, loc, type, buffer, slice.offsets,
                                   slice.sizes, slice.strides);
}

Value Materializer::toTensor(Value buffer, Type type, bool writable) {
  return bufferization::ToTensorOp::create(rewriter, loc, type, buffer,
                                           /*restrict=*/true, writable);
}

/// `tensor` as an ordinary tensor that bufferization will not write to.
Value Materializer::read(Value tensor) {
  Value buffer = buffers.lookup(tensor);
  return buffer ? toTensor(buffer, tensor.getType(), false) : tensor;
}

void Materializer::store(Value tensor, Value buffer) {
  bufferization::MaterializeInDestinationOp::create(
      rewriter, loc, Type(), read(tensor), buffer, /*restrict=*/false,
      /*writable=*/true);
}

bool Materializer::replace(Operation *op, ValueRange results) {
  for (auto [tensor, buffer] : llvm::zip(op->getResults(), results))
    buffers[tensor] = buffer;
  replaced.push_back(op);
  return true;
}

static SmallVector<Value> buildDynamicSizes(OpBuilder &builder, Value tensor) {
  return tensor::createDynamicDimValues(builder, tensor.getLoc(), tensor);
}

bool Materializer::rewriteAlloc(bufferization::AllocTensorOp op) {
  if (!isWorkgroupSpace(op.getMemorySpaceAttr()))
    return false;
  if (!op.getCopy())
    return replace(op, allocate(op.getType(), op.getDynamicSizes()));
  Value contents = read(op.getCopy());
  Value buffer = allocate(op.getType(), buildDynamicSizes(rewriter, contents));
  store(contents, buffer);
  return replace(op, buffer);
}

bool Materializer::rewriteView(Operation *op) {
  Value buffer = buffers.lookup(op->getOperand(0));
  auto result = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  if (!buffer || !result)
    return false;
  auto type = cast<MemRefType>(buffer.getType());
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op))
    return replace(op, subview(buffer, Slice::of(slice), result));
  if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op)) {
    FailureOr<MemRefType> expanded = memref::ExpandShapeOp::computeExpandedType(
        type, result.getShape(), expand.getReassociationIndices());
    return succeeded(expanded) &&
           replace(op, memref::ExpandShapeOp::create(
                           rewriter, loc, *expanded, buffer,
                           expand.getReassociationIndices(),
                           expand.getMixedOutputShape())
                           .getResult());
  }
  if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(op)) {
    auto groups = collapse.getReassociationIndices();
    return memref::CollapseShapeOp::isGuaranteedCollapsible(type, groups) &&
           replace(op, memref::CollapseShapeOp::create(rewriter, loc, buffer,
                                                       groups)
                           .getResult());
  }
  MemRefType cast = MemRefType::Builder(type).setShape(result.getShape());
  return replace(
      op, memref::CastOp::create(rewriter, loc, cast, buffer).getResult());
}

bool Materializer::rewriteInsert(OffsetSizeAndStrideOpInterface op,
                                 OpOperand &source, OpOperand &destination) {
  Value buffer = buffers.lookup(destination.get());
  if (!buffer || copiedInits.contains(&destination))
    return false;
  store(source.get(), subview(buffer, Slice::of(op),
                              cast<ShapedType>(source.get().getType())));
  return replace(op, buffer);
}

bool Materializer::rewriteBarrier(iree_gpu::ValueBarrierOp op) {
  gpu::BarrierOp::create(rewriter, loc);
  rewriter.replaceAllUsesWith(op.getResults(), op.getInputs());
  return replace(op, {});
}

bool Materializer::rewriteShuffle(iree_gpu::ShuffleTensorOp op) {
  Value shared = op.getShared();
  Value buffer = buffers.lookup(shared);
  if (isa<MemRefType>(shared.getType())) {
    // A kernel cannot allocate global memory; the distribution picks a place.
    auto alloc = shared.getDefiningOp<memref::AllocOp>();
    if (alloc && alloc->hasOneUse() &&
        !isWorkgroupSpace(alloc.getType().getMemorySpace()))
      shared.setType(MemRefType(
          MemRefType::Builder(alloc.getType()).setMemorySpace(nullptr)));
    buffer = toDefaultSpace(shared);
  } else if (!buffer) {
    OpBuilder::InsertionGuard guard(rewriter);
    for (auto loop = op->getParentOfType<scf::ForallOp>();
         loop && getLevel(loop) != Level::Block &&
         loop.isDefinedOutsideOfLoop(shared);
         loop = loop->getParentOfType<scf::ForallOp>())
      rewriter.setInsertionPoint(loop);
    auto empty = shared.getDefiningOp<tensor::EmptyOp>();
    buffer = allocate(cast<RankedTensorType>(shared.getType()),
                      empty ? SmallVector<Value>(empty.getDynamicSizes())
                            : buildDynamicSizes(rewriter, shared));
    if (!empty)
      store(shared, buffer);
  }
  store(op.getSource(),
        subview(buffer, op.getWrittenSlice(), op.getSource().getType()));
  gpu::BarrierOp::create(rewriter, loc);
  Value slice = toTensor(subview(buffer, op.getReadSlice(), op.getType()),
                         op.getType(), false);
  rewriter.replaceAllUsesWith(op, buildCopy(rewriter, loc, slice));
  return replace(op, {});
}

LogicalResult Materializer::rewriteYield(scf::YieldOp op) {
  auto loop = dyn_cast<scf::ForOp>(op->getParentOp());
  auto branch = dyn_cast<scf::IfOp>(op->getParentOp());
  for (auto [number, use] : llvm::enumerate(op->getOpOperands())) {
    Value buffer = buffers.lookup(use.get());
    if (Value carried = loop ? loop.getRegionIterArg(number) : Value();
        buffers.contains(carried)) {
      if (buffers.lookup(carried) != buffer)
        return op.emitError("a loop swaps the workgroup tensor it carries");
      // The loop goes on carrying a tensor, but nothing reads it.
      use.set(carried);
      continue;
    }
    // A branch gives a buffer if both of its sides give the same one.
    if (branch && op == branch.thenYield() && buffer)
      buffers[branch.getResult(number)] = buffer;
    else if (branch && buffers.lookup(branch.getResult(number)) != buffer)
      buffers.erase(branch.getResult(number));
    use.set(read(use.get()));
  }
  return success();
}

void Materializer::rewriteUser(Operation *op) {
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  auto style = dyn_cast<DestinationStyleOpInterface>(op);
  SmallVector<OpOperand *> reads;
  bool writes = false;
  for (OpOperand &use : op->getOpOperands()) {
    Value buffer = buffers.lookup(use.get());
    if (!buffer)
      continue;
    bool carried = isa<scf::ForOp, scf::ForallOp>(op);
    if (!(carried || (style && style.isDpsInit(&use))) ||
        copiedInits.contains(&use)) {
      reads.push_back(&use);
      continue;
    }
    if (carried)
      buffers[loop.getTiedLoopRegionIterArg(&use)] = buffer;
    buffers[carried ? loop.getTiedLoopResult(&use)
                    : style.getTiedOpResult(&use)] = buffer;
    use.set(toTensor(buffer, use.get().getType(), /*writable=*/true));
    writes = true;
  }
  // An op reads its inputs before it writes, even where they overlap its init.
  for (OpOperand *use : reads)
    use->set(writes ? buildCopy(rewriter, loc, read(use->get()))
                    : read(use->get()));
}

LogicalResult Materializer::rewrite(Operation *op) {
  loc = op->getLoc();
  rewriter.setInsertionPoint(
      isa<tensor::ParallelInsertSliceOp>(op) ? op->getParentOp() : op);
  if (auto yield = dyn_cast<scf::YieldOp>(op))
    return rewriteYield(yield);
  bool done =
      TypeSwitch<Operation *, bool>(op)
          .Case(
              [&](bufferization::AllocTensorOp op) { return rewriteAlloc(op); })
          .Case([&](iree_gpu::ValueBarrierOp op) { return rewriteBarrier(op); })
          .Case(
              [&](iree_gpu::ShuffleTensorOp op) { return rewriteShuffle(op); })
          .Case<tensor::ExtractSliceOp, tensor::ExpandShapeOp,
                tensor::CollapseShapeOp, tensor::CastOp>(
              [&](Operation *op) { return rewriteView(op); })
          .Case<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(
              [&](auto op) {
                return rewriteInsert(op, op.getSourceMutable(),
                                     op.getDestMutable());
              })
          .Default(false);
  if (!done)
    rewriteUser(op);
  return success();
}

LogicalResult Materializer::run(Operation *root) {
  root->walk([&](iree_gpu::BarrierRegionOp region) {
    inlineBarrierRegion(rewriter, region, true, true);
  });
  // The rules look at uses, which the rewrite changes.
  SmallVector<Operation *> ops;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    ops.push_back(op);
    if (isa<DestinationStyleOpInterface, scf::ForOp>(op))
      for (OpOperand &use : op->getOpOperands())
        if (isa<TensorType>(use.get().getType()) && !writesInPlace(use))
          copiedInits.insert(&use);
  });
  for (Operation *op : llvm::drop_begin(ops))
    if (failed(rewrite(op)))
      return failure();
  for (Operation *op : llvm::reverse(replaced))
    rewriter.eraseOp(op);
  return success();
}

LogicalResult forall::materializeSharedTensors(Operation *root) {
  return Materializer(root->getContext()).run(root);
}
