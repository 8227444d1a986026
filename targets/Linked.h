// The compiler under test: the MLIR that this program is linked with.

#ifndef FORALL_TARGETS_LINKED_H
#define FORALL_TARGETS_LINKED_H

#include "core/Verdict.h"

#include "mlir/IR/BuiltinOps.h"

namespace forall {

constexpr llvm::StringLiteral kLinkedTarget = "linked";

/// Such as "22.1.8".
std::string getLinkedVersion();

struct Transformed {
  /// The payload alone. If `stop` is set, it may be null or fail to verify.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  /// Set if the compiler refused, or gave IR that does not verify.
  std::optional<Outcome> stop;
  /// Why nothing may have changed, in the compiler's words if it gave any.
  Outcome refusal;
  std::vector<std::string> warnings;
};

/// Applies the schedule inside `module` as `--transform-interpreter` would, or
/// else `pipeline`. It may crash or hang, so call it in a child process.
Transformed applyLinked(mlir::OwningOpRef<mlir::ModuleOp> module,
                        StringRef pipeline);

} // namespace forall

#endif // FORALL_TARGETS_LINKED_H
