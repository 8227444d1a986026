// What IREE's attributes say about how a function is run.

#ifndef FORALL_COMPILER_IREECODEGEN_H
#define FORALL_COMPILER_IREECODEGEN_H

#include "mlir/IR/BuiltinOps.h"

namespace forall {

/// The attribute of a function that gives IREE its workgroup size.
constexpr llvm::StringLiteral kTranslationInfo = "translation_info";
/// Where a function that has none may give the size of its workgroups.
constexpr llvm::StringLiteral kKnownBlockSize = "gpu.known_block_size";
/// IREE moves the body of an entry point to a function with this suffix.
constexpr llvm::StringLiteral kAsyncSuffix = "$async";

/// Marks a dispatch that each thread of a workgroup runs, whatever it asks.
constexpr llvm::StringLiteral kEveryThread = "forall.every_thread";
/// Marks a function whose assertions a pass has removed, as it is meant to.
constexpr llvm::StringLiteral kLacksAssertions = "forall.lacks_assertions";

/// Lists the memory that a `gpu.barrier` orders. Later releases of MLIR write
/// it as `memfence [...]`, and MLIR 22 keeps it as a discardable attribute.
constexpr llvm::StringLiteral kFencedSpaces = "address_spaces";

struct Fence {
  bool coversWorkgroup = true, coversGlobal = true;
};
/// What the barrier `op` orders. Without a list, that is all memory.
Fence getFence(mlir::Operation *op);

} // namespace forall

#endif // FORALL_COMPILER_IREECODEGEN_H
