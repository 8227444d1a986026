#include "compiler/IREECodegen.h"

#include "compiler/Loops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;
using namespace forall;

Fence forall::getFence(Operation *op) {
  // Cases of format 1 may have this in place of a list.
  if (op->hasAttr("forall.workgroup_fence"))
    return {.coversGlobal = false};
  auto spaces = op->getAttrOfType<ArrayAttr>(kFencedSpaces);
  auto lists = [&](gpu::AddressSpace space) {
    return !spaces || llvm::is_contained(spaces, gpu::AddressSpaceAttr::get(
                                                     op->getContext(), space));
  };
  return {lists(gpu::AddressSpace::Workgroup),
          lists(gpu::AddressSpace::Global)};
}

/// The x, y and z of the workgroup that `function` is meant for, or nothing.
static SmallVector<int64_t> getWorkgroupSize(func::FuncOp function) {
  auto info = function->getAttrOfType<OpaqueAttr>(kTranslationInfo);
  StringRef list = info ? info.getAttrData() : "";
  list = list.split("workgroup_size").second.split('[').second.split(']').first;
  SmallVector<int64_t> sizes;
  for (StringRef item : llvm::split(list, ','))
    if (!llvm::to_integer(item.trim(), sizes.emplace_back()))
      return {};
  if (!sizes.empty())
    sizes.resize(3, 1);
  return sizes;
}

/// Whether `function` has the lanes that the interpreter would give it.
static bool hasUsualLanes(func::FuncOp function) {
  StringRef info =
      function->getAttrOfType<OpaqueAttr>(kTranslationInfo).getAttrData();
  int64_t size = 0;
  info.split("subgroup_size").second.ltrim(" =").consumeInteger(10, size);
  return size == kWarpSize ||
         !function
              .walk([](Operation *op) {
                StringRef name = op->getName().getStringRef();
                return name.contains("subgroup") ||
                               isa<gpu::LaneIdOp, gpu::ShuffleOp>(op)
                           ? WalkResult::interrupt()
                           : WalkResult::advance();
              })
              .wasInterrupted();
}

static bool isDistributed(func::FuncOp function) {
  return !function.isExternal() && function.getBody().hasOneBlock() &&
         function.getNumResults() == 0 && !isGpuMapped(function) &&
         function
             .walk([](Operation *op) {
               return isa_and_nonnull<gpu::GPUDialect>(op->getDialect())
                          ? WalkResult::interrupt()
                          : WalkResult::advance();
             })
             .wasInterrupted();
}

void forall::wrapKernelsInLaunches(ModuleOp module) {
  module.walk<WalkOrder::PreOrder>([](func::FuncOp function) {
    SmallVector<int64_t> sizes = getWorkgroupSize(function);
    if (sizes.empty() || !isDistributed(function) || !hasUsualLanes(function))
      return WalkResult::skip();
    Block &body = function.front();
    auto ops =
        llvm::to_vector(llvm::make_pointer_range(body.without_terminator()));
    ImplicitLocOpBuilder builder(function.getLoc(), body.getTerminator());
    Value one = arith::ConstantIndexOp::create(builder, 1);
    auto threads = llvm::map_to_vector(sizes, [&](int64_t size) -> Value {
      return arith::ConstantIndexOp::create(builder, size);
    });
    auto launch = gpu::LaunchOp::create(builder, one, one, one, threads[0],
                                        threads[1], threads[2]);
    builder.setInsertionPointToStart(&launch.getBody().front());
    Operation *end = gpu::TerminatorOp::create(builder);
    for (Operation *op : ops)
      op->moveBefore(end);
    return WalkResult::skip();
  });
}
