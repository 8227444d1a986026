// Makes a new case from an old one, by a few small edits of its IR or steps.

#ifndef FORALL_SOURCES_MUTATION_MUTATION_H
#define FORALL_SOURCES_MUTATION_MUTATION_H

#include "core/Case.h"
#include "core/Choices.h"

#include "mlir/IR/BuiltinOps.h"

namespace forall {

struct Mutation {
  /// Nothing if the edited IR does not verify. It may still be undefined.
  std::optional<Case> result;
  /// The names of the edits, sorted.
  std::vector<std::string> edits;
  FORALL_FIELDS(result, edits)
};

/// Both cases are in the spelling of the linked MLIR, and `donor` may give an
/// op. A verifier can crash on a mutant, so call this in a child process.
Mutation mutate(mlir::MLIRContext &context, const Case &parent,
                const Case &donor, Choices &choices);

/// `parent` with a fraction of its size number `place`, counted from the
/// largest, if that gives IR that verifies.
std::optional<Case> scaleDown(mlir::MLIRContext &context, const Case &parent,
                              unsigned place);

/// The text of a case that holds `module`, with an ARGS line if there are
/// `args`.
std::string writeCase(mlir::ModuleOp module, ArrayRef<std::string> args);

} // namespace forall

#endif // FORALL_SOURCES_MUTATION_MUTATION_H
