// From `gpu.launch` on buffers to kernels in the NVVM dialect.

#ifndef FORALL_COMPILER_LOWERING_NVVM_H
#define FORALL_COMPILER_LOWERING_NVVM_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace forall {

/// Takes the result of `lowerToGpu`. Afterwards the functions of `module` only
/// allocate, compute sizes and call `gpu.launch_func`, and all kernels are in
/// the module that is returned. On failure it has emitted the reason.
mlir::FailureOr<mlir::gpu::GPUModuleOp> lowerToNvvm(mlir::ModuleOp module);

/// Turns the views that crash MLIR's own lowering into `reinterpret_cast` ops.
void rewriteHazardousViews(mlir::Operation *root);

/// Wraps the ops of `function` that touch memory outside a launch in launches
/// of one thread, so that the host needs no access to the buffers.
mlir::LogicalResult moveHostWorkToDevice(mlir::FunctionOpInterface function);

/// Leaves `launch` no stack allocation but small, static ones at its entry. The
/// device's stack is short, and one inside a loop grows with each iteration.
mlir::LogicalResult placePrivateMemory(mlir::gpu::LaunchOp launch);

} // namespace forall

#endif // FORALL_COMPILER_LOWERING_NVVM_H
