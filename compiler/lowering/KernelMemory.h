// Gives a kernel's allocations their place on the device.

#ifndef FORALL_COMPILER_LOWERING_KERNELMEMORY_H
#define FORALL_COMPILER_LOWERING_KERNELMEMORY_H

#include "compiler/lowering/LaunchScope.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace forall {

/// Whether a loop may hand `buffer` to its next iteration.
bool isCarried(mlir::Value buffer);

/// A `memref.alloc` left in a kernel silently becomes a `malloc` in each
/// thread. This class replaces every one by workgroup or stack memory.
class KernelMemory {
public:
  KernelMemory(mlir::gpu::LaunchOp launch, LaunchScope &host)
      : launch(launch), host(host) {}

  /// Makes `alloc` one buffer for the workgroup, or, given a warp's id and the
  /// host's count of warps, one for each warp. Static buffers become
  /// attributions, and the others views of the dynamic shared memory.
  mlir::LogicalResult share(mlir::memref::AllocOp alloc,
                            mlir::Value warp = nullptr,
                            mlir::Value numWarps = nullptr);

  /// Takes in the workgroup allocations that the host made for this kernel,
  /// and makes all remaining allocations private.
  mlir::LogicalResult finish(bool hasManyBlocks);

private:
  mlir::LogicalResult adoptHostAllocations(bool hasManyBlocks);

  mlir::gpu::LaunchOp launch;
  LaunchScope &host;
  mlir::Value dynamicBytes;
};

} // namespace forall

#endif // FORALL_COMPILER_LOWERING_KERNELMEMORY_H
