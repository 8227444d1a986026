// What passes take for granted of their input, although no verifier checks it.
// A maintainer would dismiss a failure on a program that breaks with that, so
// neither an edit nor a reduction may.

#ifndef FORALL_SOURCES_CONVENTIONS_H
#define FORALL_SOURCES_CONVENTIONS_H

#include "core/Support.h"

#include "mlir/IR/BuiltinOps.h"

#include <set>

namespace forall {

/// The forms in a program that matter so, each as a text. Examples are a
/// dispatch with two arguments, and the operands of an op that is configured
/// for a matrix instruction.
class Conventions {
public:
  explicit Conventions(mlir::ModuleOp module);

  /// Whether `edited` has no such form but those of this program.
  bool areKeptBy(mlir::ModuleOp edited) const {
    return std::ranges::includes(forms, Conventions(edited).forms);
  }

private:
  std::set<std::string> forms;
};

} // namespace forall

#endif // FORALL_SOURCES_CONVENTIONS_H
