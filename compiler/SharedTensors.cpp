#include "compiler/SharedTensors.h"

#include "compiler/IREECodegenOps.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace forall;

bool forall::isWorkgroupSpace(Attribute space) {
  if (auto number = dyn_cast_if_present<IntegerAttr>(space))
    return number.getValue() == 3;
  auto named = dyn_cast_if_present<gpu::AddressSpaceAttr>(space);
  return named && named.getValue() == gpu::AddressSpace::Workgroup;
}

/// The result that takes the place of `use`, if `use` is an init.
static Value getUpdated(OpOperand &use) {
  if (auto loop = dyn_cast<scf::ForOp>(use.getOwner()))
    return loop.getTiedLoopResult(&use);
  auto op = dyn_cast<DestinationStyleOpInterface>(use.getOwner());
  return op && op.isDpsInit(&use) ? op.getTiedOpResult(&use) : Value();
}

static tensor::ExtractSliceOp getSliceBehind(Value value) {
  while (isa_and_nonnull<tensor::ExpandShapeOp, tensor::CollapseShapeOp,
                         tensor::CastOp, iree_codegen::FusionBarrierOp,
                         iree_codegen::SwizzleHintOp>(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value.getDefiningOp<tensor::ExtractSliceOp>();
}

bool forall::leadsToScatter(OpOperand &use) {
  Operation *user = use.getOwner();
  if (llvm::is_contained({"iree_linalg_ext.scatter",
                          "iree_linalg_ext.map_store",
                          "iree_linalg_ext.map_scatter"},
                         user->getName().getStringRef()))
    return use.getOperandNumber() + 1 == user->getNumOperands();
  Value next;
  if (auto loop = dyn_cast<LoopLikeOpInterface>(user))
    next = loop.getTiedLoopRegionIterArg(&use);
  else if (isa<tensor::ExtractSliceOp, tensor::CastOp>(user))
    next = user->getResult(0);
  return next && llvm::any_of(next.getUses(), leadsToScatter);
}

bool forall::writesInPlace(OpOperand &destination) {
  if (destination.getOwner()->getContext()->allowsUnregisteredDialects() &&
      leadsToScatter(destination))
    return true;
  tensor::ExtractSliceOp slice = getSliceBehind(destination.get());
  if (!slice)
    return true;
  for (OpOperand *use = &destination;;) {
    if (!llvm::all_equal(use->get().getUsers()))
      return false;
    Value updated = getUpdated(*use);
    // An op whose result nobody uses is dead, and writes nothing.
    if (!updated || updated.use_empty())
      return !updated;
    use = &*updated.use_begin();
    for (OpOperand &other : updated.getUses())
      if (getUpdated(other))
        use = &other;
    if (getUpdated(*use))
      continue;
    if (!updated.hasOneUse())
      return false;
    if (auto insert = dyn_cast<tensor::InsertSliceOp>(use->getOwner()))
      return Slice::of(insert) == Slice::of(slice);
    return isa_and_present<iree_gpu::IREEGPUDialect>(
               use->getOwner()->getDialect()) &&
           !isa<iree_gpu::ShuffleTensorOp>(use->getOwner());
  }
}

bool forall::yieldsOwnSlice(iree_gpu::BarrierRegionOp region, Value value) {
  tensor::ExtractSliceOp slice = getSliceBehind(value);
  return slice && region->isProperAncestor(slice);
}

Value forall::buildCopy(OpBuilder &builder, Location loc, Value tensor) {
  return bufferization::AllocTensorOp::create(
      builder, loc, cast<RankedTensorType>(tensor.getType()), ValueRange(),
      tensor);
}

/// Passes the shaped ones among `values` through a barrier.
static void synchronize(OpBuilder &builder, Location loc,
                        MutableArrayRef<Value> values) {
  auto isShaped = [](Value value) { return isa<ShapedType>(value.getType()); };
  SmallVector<Value> shaped = llvm::filter_to_vector(values, isShaped);
  if (shaped.empty()) {
    gpu::BarrierOp::create(builder, loc);
    return;
  }
  auto barrier = iree_gpu::ValueBarrierOp::create(
      builder, loc, ValueRange(shaped).getTypes(), shaped);
  llvm::copy(barrier.getResults(),
             llvm::make_filter_range(values, isShaped).begin());
}

void forall::inlineBarrierRegion(RewriterBase &rewriter,
                                 iree_gpu::BarrierRegionOp region,
                                 bool entryBarrier, bool exitBarrier) {
  Operation *yield = region.getBody()->getTerminator();
  rewriter.setInsertionPoint(yield);
  for (OpOperand &use : yield->getOpOperands())
    if (yieldsOwnSlice(region, use.get()))
      use.set(buildCopy(rewriter, use.get().getLoc(), use.get()));

  rewriter.setInsertionPoint(region);
  SmallVector<Value> inputs = region.getInputs();
  if (entryBarrier)
    synchronize(rewriter, region.getLoc(), inputs);
  rewriter.inlineBlockBefore(region.getBody(), region, inputs);
  SmallVector<Value> results = yield->getOperands();
  rewriter.eraseOp(yield);
  if (exitBarrier)
    synchronize(rewriter, region.getLoc(), results);
  rewriter.replaceOp(region, results);
}
