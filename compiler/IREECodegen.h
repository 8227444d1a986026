// What IREE's attributes say about how a function is run.

#ifndef FORALL_COMPILER_IREECODEGEN_H
#define FORALL_COMPILER_IREECODEGEN_H

#include "mlir/IR/BuiltinOps.h"

namespace forall {

/// The attribute of a function that gives IREE its workgroup size.
constexpr llvm::StringLiteral kTranslationInfo = "translation_info";

/// Marks a `gpu.barrier` that orders accesses to workgroup memory alone, which
/// later releases of MLIR write as `memfence [#gpu.address_space<workgroup>]`.
constexpr llvm::StringLiteral kFencesOnlyWorkgroup = "forall.workgroup_fence";

/// After IREE has distributed a function, each thread of a workgroup runs all
/// of it. This says so, by putting the body of such a function in a launch.
void wrapKernelsInLaunches(mlir::ModuleOp module);

} // namespace forall

#endif // FORALL_COMPILER_IREECODEGEN_H
