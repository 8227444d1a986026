// Editing a `func.func` and IREE's `util.func` alike. The second is not
// registered, and has no interfaces.

#ifndef FORALL_SOURCES_FUNCTIONS_H
#define FORALL_SOURCES_FUNCTIONS_H

#include "core/Operations.h"

#include "mlir/IR/BuiltinOps.h"

namespace forall {

/// A `func.func` or `util.func` with one block.
bool isEditable(mlir::Operation *op);
/// Those in `module`, which may be null.
SmallVector<mlir::Operation *> listEditable(mlir::ModuleOp module);
/// Those of them that no other op names.
SmallVector<mlir::Operation *> listUncalled(mlir::ModuleOp module);
/// The one around `op`, or null.
mlir::Operation *findEditableAround(mlir::Operation *op);
/// Whether another op in `module` names `function`.
bool isReferenced(mlir::Operation *function, mlir::ModuleOp module);

/// Gives `function` the type of its arguments and of what it returns.
void updateSignature(mlir::Operation *function);

/// Makes the functions of `module` the kind that `pipeline` runs on, if it
/// names just one kind and they do not call each other.
void adaptFunctions(mlir::ModuleOp module, StringRef pipeline);

/// Sets the property or attribute `name` of `op`, whichever `op` has.
void setProperty(mlir::Operation *op, StringRef name, mlir::Attribute value);

/// Whether `op` ends its block with values for the op around it.
bool isExit(mlir::Operation *op);

} // namespace forall

#endif // FORALL_SOURCES_FUNCTIONS_H
