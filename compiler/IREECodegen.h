// What IREE's attributes say about how a function is run.

#ifndef FORALL_COMPILER_IREECODEGEN_H
#define FORALL_COMPILER_IREECODEGEN_H

#include "mlir/IR/BuiltinOps.h"

namespace forall {

/// The attribute of a function that gives IREE its workgroup size.
constexpr llvm::StringLiteral kTranslationInfo = "translation_info";

/// Lists the memory that a `gpu.barrier` orders. Later releases of MLIR write
/// it as `memfence [...]`, and MLIR 22 keeps it as a discardable attribute.
constexpr llvm::StringLiteral kFencedSpaces = "address_spaces";

struct Fence {
  bool coversWorkgroup = true, coversGlobal = true;
};
/// What the barrier `op` orders. Without a list, that is all memory.
Fence getFence(mlir::Operation *op);

/// After IREE has distributed a function, each thread of a workgroup runs all
/// of it. This says so, by putting the body of such a function in a launch.
void wrapKernelsInLaunches(mlir::ModuleOp module);

} // namespace forall

#endif // FORALL_COMPILER_IREECODEGEN_H
