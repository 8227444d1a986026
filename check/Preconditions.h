// What a step asks of its input and cannot check, since it depends on sizes
// that are known only when the program runs.

#ifndef FORALL_CHECK_PRECONDITIONS_H
#define FORALL_CHECK_PRECONDITIONS_H

#include "core/Pipeline.h"
#include "core/Support.h"

#include "mlir/IR/BuiltinOps.h"

namespace forall {

/// What `step`, which may be null, asks of the sizes of its op. Empty if
/// nothing.
StringRef getPrecondition(mlir::Operation *step);

/// Makes `payload`, as `Steps::takeBefore` leaves it, assert that.
void assertPrecondition(mlir::Operation *step, mlir::ModuleOp payload);

/// The same for IREE's vectorizer, which takes an op to be tiled to the
/// vector sizes of its `lowering_config`.
bool usesConfiguredVectorSizes(const PipelinePass &pass);
constexpr StringRef kConfiguredVectorSizes =
    "the vector sizes of a lowering_config must be at least the sizes of its "
    "op";
void assertConfiguredVectorSizes(mlir::ModuleOp payload);

} // namespace forall

#endif // FORALL_CHECK_PRECONDITIONS_H
