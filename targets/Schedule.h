// The transform script inside a case, seen as a list of steps.

#ifndef FORALL_TARGETS_SCHEDULE_H
#define FORALL_TARGETS_SCHEDULE_H

#include "core/Support.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"

namespace forall {

/// `@__transform_main`, or null.
mlir::transform::NamedSequenceOp findSchedule(mlir::ModuleOp module);

/// An op in a sequence that the transform interpreter would crash on, or null.
mlir::Operation *findStrayOp(mlir::ModuleOp module);

/// The ops of `@__transform_main` that may change the payload, in order.
SmallVector<mlir::Operation *> getSteps(mlir::ModuleOp module);

/// For each call of `@checkpoint` in the schedule, the number of steps before.
SmallVector<unsigned> getCheckpoints(mlir::ModuleOp module);

/// Puts a `transform.fuzz.pause` after each of those calls.
void pauseAtCheckpoints(mlir::ModuleOp module);

/// The largest number that the schedule mentions, such as a tile size.
int64_t getLargestSize(mlir::ModuleOp module);

/// What a step does, such as "transform.structured.fuse", or the name of the
/// pass, patterns or fault that it applies.
std::string getStepName(mlir::Operation *step);

/// Drops all that follows the first `count` steps.
void keepSteps(mlir::ModuleOp module, unsigned count);

/// Makes the schedule end quietly at its first silenceable failure.
void suppressFailures(mlir::ModuleOp module);

/// Ends the schedule before step `number`, and has it put the attribute
/// `getOperandMark(0)` on the ops of that step's first handle, and `(1)` on
/// those of its others. There must be such a step.
void markOperands(mlir::ModuleOp module, unsigned number);
std::string getOperandMark(unsigned operand);

/// Whether `op` is a named sequence, or a module of nothing else.
bool holdsOnlySequences(mlir::Operation *op);

/// Takes out the module that ends `module`, if that leaves only the payload.
mlir::OwningOpRef<mlir::ModuleOp> detachSchedule(mlir::ModuleOp module);

/// Leaves only the payload.
void eraseSchedule(mlir::ModuleOp module);
mlir::OwningOpRef<mlir::ModuleOp> clonePayload(mlir::ModuleOp module);

/// The functions with a body, and those of them that no other calls.
SmallVector<mlir::func::FuncOp> getFunctions(mlir::ModuleOp module);
SmallVector<mlir::func::FuncOp> getEntryPoints(mlir::ModuleOp module);

} // namespace forall

#endif // FORALL_TARGETS_SCHEDULE_H
