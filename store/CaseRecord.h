// What became of one case, as a job reports it.

#ifndef FORALL_STORE_CASERECORD_H
#define FORALL_STORE_CASERECORD_H

#include "sources/CaseSource.h"
#include "triage/Blame.h"

namespace forall {

struct CaseRecord {
  int64_t index = 0;
  std::string family;
  std::vector<std::string> features, executed;
  /// The executors that could not run, and why.
  std::map<std::string, std::string> skipped;
  Verdict verdict = Verdict::Error;
  /// Set if, and only if, the verdict is the harness's fault.
  std::string message;
  /// Whether the compiler broke, or did more than fold.
  bool isRestructured = false;
  /// Whether it passed by proof.
  bool isProved = false;
  /// Whether the fault that was asked for found a place.
  bool wasInjected = false;
  /// All but the last are known issues.
  std::vector<Signature> failures;
  /// Of the last of them: whether its output was run and is wrong, and see
  /// `Failure`.
  bool wasMiscompiled = false, lacksEvidence = false;
  /// The seconds that blaming took.
  double triageSeconds = 0;
  /// See `SourcedCase::family`. If it is no fair test, `discarded` says why.
  bool isDerived = false;
  std::string discarded;
  unsigned numNewBlocks = 0;
  /// See `CaseRunner::findActivePasses`.
  std::map<std::string, bool> passes;
  /// Set if the case may be needed again.
  std::optional<Case> input;

  /// Set if `failures` come from `DeviceRuns`: the size of the warps that the
  /// case was generated for there. `verdict` is not about that run.
  std::optional<int64_t> deviceWarpSize;

  FORALL_FIELDS(wasMiscompiled, lacksEvidence, deviceWarpSize, index, family,
                features, executed, skipped, verdict, message, isRestructured,
                isProved, wasInjected, failures, triageSeconds, isDerived,
                discarded, numNewBlocks, passes, input)

  /// The record of case number `index`, before it has an outcome.
  static CaseRecord of(int64_t index, const SourcedCase &subject);
  void setOutcome(const Outcome &outcome);
  void addFailures(ArrayRef<Failure> blamed);
  /// Takes what `executor` did from `outcome`, of a further run of the case.
  void addRun(Executor executor, const Outcome &outcome);
  /// The case of a search through `source`, if `input` is set.
  SourcedCase recall(Source source) const;
};

} // namespace forall

#endif // FORALL_STORE_CASERECORD_H
