// Collects what MLIR reports, and explains IR that fails verification.

#ifndef FORALL_TARGETS_DIAGNOSTICS_H
#define FORALL_TARGETS_DIAGNOSTICS_H

#include "core/Verdict.h"

#include "mlir/IR/Diagnostics.h"

namespace forall {

/// How the message starts for output that uses what the compiler has erased.
constexpr llvm::StringLiteral kDanglingMessage =
    "the output refers to freed IR";

/// What the verifier of any release says of a use before its definition.
constexpr llvm::StringLiteral kDominanceError = "does not dominate this use";

/// Takes the diagnostics of a context for as long as it lives.
class DiagnosticLog : mlir::ScopedDiagnosticHandler {
public:
  explicit DiagnosticLog(mlir::MLIRContext *context);

  /// The first error with its notes, or else the first remark, or `fallback`.
  Outcome toOutcome(Verdict verdict, StringRef fallback) const;

  /// Each error, followed by its notes.
  std::vector<std::vector<Remark>> errors;
  std::vector<Remark> remarks;
  std::vector<std::string> warnings;
};

/// Whether the error `message` says that a pass does not exist, has no such
/// option or cannot run where it was put. Such a pass has not refused anything.
bool blamesPipeline(StringRef message);

/// The outcome for text that a parser rejects with `message`. It is
/// `unsupported` if the parser lacks a dialect, and otherwise `bad-input`.
Outcome explainUnreadable(Remark message);

/// Cuts a refusal down to a line. Some print the whole loop.
void shorten(Remark &refusal);

/// The outcome for a compiler that hung, or died of `end`, inside `frames`,
/// after it had printed `log`.
Outcome explainCompilerDeath(bool hung, double timeout, StringRef end,
                             ArrayRef<std::string> frames, StringRef log);

/// Whether two programs are the same, perhaps but for discardable attributes.
bool isSameProgram(mlir::Operation *lhs, mlir::Operation *rhs,
                   bool ignoresHints = false);

/// Whether ops with regions nest otherwise in `lhs` than in `rhs`. A compiler
/// that only folds constants or slices leaves that as it is.
bool differInStructure(mlir::Operation *lhs, mlir::Operation *rhs);

/// The `invalid-ir` outcome for `root`, if it fails verification. `rawMessage`
/// receives the verifier's own words.
std::optional<Outcome> findInvalidIR(mlir::Operation *root,
                                     std::string *rawMessage = nullptr);

} // namespace forall

#endif // FORALL_TARGETS_DIAGNOSTICS_H
