// What a step asks of its input and cannot check, since it depends on sizes
// that are known only when the program runs.

#ifndef FORALL_CHECK_PRECONDITIONS_H
#define FORALL_CHECK_PRECONDITIONS_H

#include "core/Support.h"

#include "mlir/IR/BuiltinOps.h"

namespace forall {

/// The message of the assertions that `assertPrecondition` adds.
constexpr llvm::StringLiteral kBrokenPrecondition =
    "vector_sizes must be at least the sizes of the op that is vectorized";

/// `step` may be null.
bool hasPrecondition(mlir::Operation *step);

/// Makes `payload`, as `Steps::takeBefore` leaves it, assert what `step` asks.
void assertPrecondition(mlir::Operation *step, mlir::ModuleOp payload);

} // namespace forall

#endif // FORALL_CHECK_PRECONDITIONS_H
