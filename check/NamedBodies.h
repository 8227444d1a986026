// A named linalg op, such as `linalg.negf`, has a body that is not printed.

#ifndef FORALL_CHECK_NAMEDBODIES_H
#define FORALL_CHECK_NAMEDBODIES_H

#include "mlir/IR/BuiltinOps.h"

namespace forall {

/// Gives each such op whose body ignores an input the body of its definition.
/// A transform that edits the body has not changed what the op means: the next
/// tool that reads the op builds it anew.
void restoreNamedBodies(mlir::ModuleOp module);

} // namespace forall

#endif // FORALL_CHECK_NAMEDBODIES_H
