#include "compiler/lowering/KernelMemory.h"

#include "compiler/SharedTensors.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace forall;

static MemRefType inWorkgroupSpace(MemRefType type) {
  return MemRefType::Builder(type).setMemorySpace(gpu::AddressSpaceAttr::get(
      type.getContext(), gpu::AddressSpace::Workgroup));
}

static void eraseDeallocs(Value buffer) {
  for (Operation *user : llvm::make_early_inc_range(buffer.getUsers()))
    if (isa<memref::DeallocOp>(user))
      user->erase();
}

bool forall::isCarried(Value buffer) {
  return llvm::any_of(buffer.getUsers(), [](Operation *user) {
    if (user->hasTrait<OpTrait::IsTerminator>()) {
      user = user->getParentOp();
      if (isa<LoopLikeOpInterface>(user))
        return true;
    }
    return llvm::any_of(user->getResults(), [](Value result) {
      return isa<MemRefType>(result.getType()) && isCarried(result);
    });
  });
}

LogicalResult KernelMemory::share(memref::AllocOp alloc, Value warp,
                                  Value numWarps) {
  MemRefType type = alloc.getType();
  if (isCarried(alloc) || !type.getLayout().isIdentity())
    return alloc.emitError("this buffer cannot be placed in workgroup memory");
  ImplicitLocOpBuilder builder(alloc.getLoc(), alloc);
  Value buffer;
  if (type.hasStaticShape() && !warp) {
    buffer =
        launch.addWorkgroupAttribution(inWorkgroupSpace(type), alloc.getLoc());
  } else {
    Value count = host.getProductBound(alloc.getMixedSizes());
    if (!count)
      return alloc.emitError("the host cannot bound this buffer's size");
    Value bytes = host.getAlignedBytes(count, type.getElementType());
    Value start = dynamicBytes ? dynamicBytes : host.constant(0);
    Value offset = start;
    if (warp) {
      offset = arith::AddIOp::create(
          builder, start, arith::MulIOp::create(builder, warp, bytes));
      bytes = host.apply<arith::MulIOp>(bytes, numWarps);
    }
    dynamicBytes = host.apply<arith::AddIOp>(start, bytes);
    Value pool = gpu::DynamicSharedMemoryOp::create(
        builder, inWorkgroupSpace(MemRefType::get({ShapedType::kDynamic},
                                                  builder.getI8Type())));
    buffer = memref::ViewOp::create(builder, inWorkgroupSpace(type), pool,
                                    offset, alloc.getDynamicSizes());
  }
  if (buffer.getType() != type)
    buffer = memref::MemorySpaceCastOp::create(builder, type, buffer);
  eraseDeallocs(alloc);
  alloc.replaceAllUsesWith(buffer);
  alloc.erase();
  return success();
}

/// Collects the ops on the host that view `buffer`, definitions first. Fails if
/// the host, or another kernel, uses it in any other way.
static LogicalResult collectViews(Value buffer, Operation *launch,
                                  SmallVectorImpl<Operation *> &views) {
  for (Operation *user : buffer.getUsers()) {
    if (launch->isAncestor(user) || isa<memref::DeallocOp>(user))
      continue;
    if (!isa<ViewLikeOpInterface>(user) || user->getNumResults() != 1 ||
        user->getParentOfType<gpu::LaunchOp>() ||
        !DominanceInfo().properlyDominates(user, launch))
      return failure();
    views.push_back(user);
    if (failed(collectViews(user->getResult(0), launch, views)))
      return failure();
  }
  return success();
}

LogicalResult KernelMemory::adoptHostAllocations(bool hasManyBlocks) {
  llvm::SetVector<Operation *> allocs;
  visitUsedValuesDefinedAbove(launch.getBody(), [&](OpOperand *use) {
    Value value = use->get();
    while (auto view = value.getDefiningOp<ViewLikeOpInterface>())
      value = view.getViewSource();
    auto alloc = value.getDefiningOp<memref::AllocOp>();
    if (alloc && isWorkgroupSpace(alloc.getType().getMemorySpace()))
      allocs.insert(alloc);
  });
  for (Operation *alloc : allocs) {
    SmallVector<Operation *> moved = {alloc};
    if (succeeded(collectViews(alloc->getResult(0), launch, moved))) {
      for (Operation *op : llvm::reverse(moved))
        op->moveBefore(&launch.getBody().front().front());
      continue;
    }
    // Workgroup memory does not outlive a launch. With one block, global
    // memory serves as well.
    auto cast = dyn_cast<memref::MemorySpaceCastOp>(*alloc->user_begin());
    if (hasManyBlocks || !alloc->hasOneUse() || !cast)
      return alloc->emitError("workgroup memory is used outside its kernel");
    alloc->getResult(0).setType(cast.getType());
    cast->replaceAllUsesWith(alloc);
    cast.erase();
  }
  return success();
}

LogicalResult KernelMemory::finish(bool hasManyBlocks) {
  if (failed(adoptHostAllocations(hasManyBlocks)))
    return failure();
  SmallVector<memref::AllocOp> allocs;
  launch.walk([&](memref::AllocOp alloc) { allocs.push_back(alloc); });
  for (memref::AllocOp alloc : allocs) {
    if (isWorkgroupSpace(alloc.getType().getMemorySpace())) {
      if (failed(share(alloc)))
        return failure();
      continue;
    }
    eraseDeallocs(alloc);
    IRRewriter(alloc).replaceOpWithNewOp<memref::AllocaOp>(
        alloc, alloc.getType(), alloc.getDynamicSizes(),
        alloc.getSymbolOperands());
  }
  if (dynamicBytes) {
    OpBuilder builder(launch);
    launch.getDynamicSharedMemorySizeMutable().assign(
        arith::IndexCastOp::create(builder, launch.getLoc(),
                                   builder.getI32Type(), dynamicBytes));
  }
  return success();
}
