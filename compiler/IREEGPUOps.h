#ifndef FORALL_COMPILER_IREEGPUOPS_H
#define FORALL_COMPILER_IREEGPUOPS_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/SCF/IR/DeviceMappingInterface.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace forall {
/// The offsets, sizes and strides of a slice.
struct Slice {
  llvm::SmallVector<mlir::OpFoldResult> offsets, sizes, strides;

  static Slice of(mlir::OffsetSizeAndStrideOpInterface op) {
    return {op.getMixedOffsets(), op.getMixedSizes(), op.getMixedStrides()};
  }
  bool operator==(const Slice &) const = default;
};
} // namespace forall

#include "compiler/IREEGPUDialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/IREEGPUAttrs.h.inc"

#define GET_OP_CLASSES
#include "compiler/IREEGPUOps.h.inc"

#endif // FORALL_COMPILER_IREEGPUOPS_H
