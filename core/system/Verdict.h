// The names under which results are counted, stored and expected.

#ifndef FORALL_CORE_SYSTEM_VERDICT_H
#define FORALL_CORE_SYSTEM_VERDICT_H

#include <cstdint>

namespace forall {

enum class Verdict : uint8_t {
  Pass,
  Declined,
  Crash,
  Hang,
  InvalidIR,
  Mismatch,
  Undefined,
  Race,
  Divergence,
  BadInput,
  Unsupported,
  Error,
  Last = Error,
};

const char *getName(Verdict verdict);

/// The exit codes of every command. The last is only for `git bisect run`.
enum ExitCode : uint8_t {
  ExitOk = 0,
  ExitFailure = 1,
  ExitTrouble = 2,
  ExitSkip = 125
};

constexpr ExitCode getExitCode(Verdict verdict) {
  return verdict <= Verdict::Declined  ? ExitOk
         : verdict < Verdict::BadInput ? ExitFailure
                                       : ExitTrouble;
}

/// The exit code of several results together: a failure outranks trouble.
constexpr ExitCode combine(ExitCode lhs, ExitCode rhs) {
  return lhs == ExitFailure || rhs == ExitOk ? lhs : rhs;
}

/// Whether `verdict` blames the compiler under test.
constexpr bool isFailure(Verdict verdict) {
  return getExitCode(verdict) == ExitFailure;
}

/// Why a case, or its run under one executor, was not judged.
enum class Reason : uint8_t {
  /// `error`: the harness has failed, or the compiler does not start.
  Error,

  /// `bad-input`, and some of its causes.
  BadInput,
  Unparsable,
  BadPipeline,
  UnfitInputs,

  /// `unsupported`, and some of its causes.
  Unsupported,
  MissingPass,
  NoOutputs,
  LargerBinding,
  TooManyElements,
  /// See `Case::isOnlyCompiled`.
  OnlyCompiled,
  /// The programs were seen to differ, but both may be right.
  MayDiffer,

  /// The compiler under test does not take the case, or one of its passes.
  RejectedInput,
  RejectedPass,
  /// It did not get to the case, as others of its batch hang.
  NotRun,
  /// Its output has an op or a property without semantics here.
  UnknownOutput,
  /// Its output does not parse or verify here, though its input did.
  SuspectOutput,

  /// An executor has no kernels of the case; see docs/gpu.md.
  NotMapped,
  FillEmpty,
  Lowering,
  /// Or it cannot run them.
  Codegen,
  Threads,
  Blocks,
  SharedMemory,
  Parameters,
  Resources,
  Memory,
  Subgroup,
  Features,
  LoopLimit,
  BackEnd,
  NoBaseline,
  Runtime,
  Last = Runtime,
};

/// The name that a skip for `reason` is counted by.
const char *getName(Reason reason);

constexpr Verdict getVerdict(Reason reason) {
  return reason == Reason::Error        ? Verdict::Error
         : reason < Reason::Unsupported ? Verdict::BadInput
                                        : Verdict::Unsupported;
}

} // namespace forall

#endif // FORALL_CORE_SYSTEM_VERDICT_H
