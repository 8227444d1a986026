// The one place that reads what other tools say: MLIR, IREE, the C library and
// the shell. What their words mean is in the tables of Logs.cpp.

#ifndef FORALL_TARGETS_LOGS_H
#define FORALL_TARGETS_LOGS_H

#include "core/Outcome.h"

namespace forall {

/// The file that places in a log name where they are in the tool's input.
constexpr llvm::StringLiteral kToolInput = "<stdin>";

/// What starts the line of a frame that this tool has named. See Stacks.h.
constexpr llvm::StringLiteral kNamedFrame = "  in function ";

/// What a tool's words may show.
enum class Sign : uint8_t {
  /// It has no such flag, or does not take a pass or its options.
  UnknownFlag,
  BadPass,
  /// A schedule names a pass that it lacks.
  UnknownPass,
  /// A pass does not exist, or cannot run where it was put.
  MisplacedPass,
  /// A pass that a schedule applies has failed.
  PassFailed,
  /// Only a verifier says these. The second includes the first.
  UseBeforeDef,
  BrokenUse,
  /// An op uses a value that has been erased.
  FreedValue,
  UnexpectedCharacter,
  UnregisteredDialect,
  /// The process has died of its own fault, or was ended from outside.
  Crashed,
  Stopped,
  OutOfMemory,
  /// A build tool or a CI job says that a command has failed.
  CommandFailed,
  /// iree-run-module has started the function, or has found that it does not
  /// fit its arguments or expected results.
  CallFailed,
  CallDoesNotFit,
  ResultDiffers,
};

bool shows(StringRef words, Sign sign);

/// A diagnostic of MLIR, followed by its notes.
using Diagnostic = std::vector<Remark>;

struct Log {
  /// Takes apart what a tool has written to its standard error.
  static Log read(StringRef text);

  /// Whether an error has `sign`, or contains `words`.
  bool hasError(Sign sign) const;
  bool hasError(StringRef words) const;
  /// The text of the first error. Empty if there is none.
  StringRef getFirstError() const {
    return errors.empty() ? StringRef() : errors.front().front().text;
  }
  /// An outcome whose message is the first error with its notes, or else the
  /// first remark, or `fallback`.
  Outcome toOutcome(Outcome::Kind kind, StringRef fallback) const;
  /// The outcome for IR that a verifier has rejected with the first error.
  Outcome toInvalidIR() const;
  /// The outcome for text that a parser has rejected with the first error. It
  /// is `unsupported` if the parser lacks a dialect, and otherwise `bad-input`.
  Outcome toUnreadable(StringRef fallback) const;
  /// The outcome for a compiler that has changed nothing, in one line.
  Outcome toDeclined(bool isRefusal, StringRef fallback) const;

  std::vector<Diagnostic> errors;
  std::vector<Remark> remarks;
  std::vector<std::string> warnings;
  /// The innermost named functions of a crash.
  std::vector<std::string> frames;
  /// What `assert` or `llvm_unreachable` has printed, without its place, which
  /// moves with each patch.
  std::string assertion;
};

/// The op that the diagnostic `message` is about, if it starts by naming one.
StringRef findComplainingOp(StringRef message);

/// The flag that `text`, which has `Sign::UnknownFlag`, names.
StringRef findUnknownFlag(StringRef text);

/// The pipeline that `--dump-pass-pipeline` has printed in `log`.
StringRef findDumpedPipeline(StringRef log);

/// A verifier's `complaint` without what varies between cases and ops.
std::string normalizeComplaint(StringRef complaint);
constexpr llvm::StringLiteral kFreedIR = "freed IR",
                              kUseBeforeDef = "use before definition",
                              kWrongRank = "wrong rank";

/// What a tool of IREE's runtime has said of its failure, in one line.
std::string explainRuntimeLog(StringRef log);

/// The outcome for a compiler that hung, or died of `end`, after `log`.
Outcome explainCompilerDeath(bool hung, double timeout, StringRef end,
                             const Log &log);

} // namespace forall

#endif // FORALL_TARGETS_LOGS_H
