// From one failing case to a finding.

#ifndef FORALL_TRIAGE_TRIAGE_H
#define FORALL_TRIAGE_TRIAGE_H

#include "generators/Families.h"
#include "triage/Evidence.h"
#include "triage/Finding.h"

namespace forall {

/// How many smaller cases a campaign tries. Each may cost a start of the
/// target.
inline unsigned getDefaultBudget(const Target &target) {
  return target.capabilities.isSlowToStart && !target.capabilities.hasLibrary
             ? 600
             : 1500;
}

struct TriageOptions {
  /// How many smaller cases may be tried.
  unsigned budget = 1500;
  /// Where the case came from, if it was generated.
  const Generated *origin = nullptr;
  /// Bugs to look past. May be null.
  Evidence *known = nullptr;
  /// A further condition that a smaller case has to meet.
  std::function<bool(const Case &)> mustHold;
  /// The seconds after which no smaller case is tried.
  double seconds = INFINITY;
  /// Whether the compiler should take no time over the case.
  bool isSmall = false;
  /// Whether the case was seen to be miscompiled. As that is no accident of
  /// the heap, it gets more runs to show again.
  bool wasMiscompiled = false;
  Settings settings;
  /// Whether the failure looks like a known issue. Unless its reduced form does
  /// not, it needs no fresh process.
  bool isAudit = false;
};

struct Triaged {
  /// What a fresh process makes of the case as it came.
  Outcome outcome;
  /// Nothing if that is neither a failure nor suspect output.
  std::optional<Finding> finding;
  /// The finding's `case.mlir`, with its pipeline.
  Case reduced;
};

/// A finding that has all that follows from `failure` alone.
Finding startFinding(const Failure &failure, const Target &target);

/// Confirms, blames, reduces and groups `input`, and gathers the evidence.
Triaged triage(Sandbox &sandbox, const Case &input,
               const TriageOptions &options);

} // namespace forall

#endif // FORALL_TRIAGE_TRIAGE_H
