// From mapped `scf.forall` loops on tensors to `gpu.launch` on buffers.

#ifndef FORALL_COMPILER_LOWERING_LOWERING_H
#define FORALL_COMPILER_LOWERING_LOWERING_H

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"

namespace forall {

/// The whole lowering. On failure it has emitted the reason, and `module` is
/// fit only to be thrown away.
mlir::LogicalResult lowerToGpu(mlir::ModuleOp module);

/// Before bufferization: rewrites workgroup tensors as the memrefs that they
/// stand for, and the barriers on them as `gpu.barrier`. One-Shot Bufferize
/// would give each worker a private copy.
mlir::LogicalResult materializeSharedTensors(mlir::Operation *root);

/// After bufferization: replaces `loop`, a mapped loop on the host, by a
/// launch. Counts may be dynamic and may differ between the loops inside it.
mlir::LogicalResult distributeToLaunch(mlir::scf::ForallOp loop);

} // namespace forall

#endif // FORALL_COMPILER_LOWERING_LOWERING_H
