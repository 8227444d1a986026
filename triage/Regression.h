// How two compilers differ on one case: the decisions of a gate.

#ifndef FORALL_TRIAGE_REGRESSION_H
#define FORALL_TRIAGE_REGRESSION_H

#include "core/Verdict.h"

namespace forall {

enum class Change : uint8_t {
  /// Neither side fails, and the candidate does all that the baseline does.
  None,
  /// Only the candidate failed, in a run that is not yet confirmed.
  Suspect,
  /// Only the baseline fails.
  Fix,
  /// Both fail.
  Common,
  /// The candidate no longer transforms the case.
  Lost,
  /// The baseline passes, and what the candidate makes could not be judged.
  Unjudged,
  /// One side could not be judged, for another reason.
  NotCompared,
  Last = NotCompared,
};

Change classifyChange(const Outcome &baseline, const Outcome &candidate);

/// Checks the case on one side, in a fresh process.
using GateRun = function_ref<Outcome(bool poisonFreedMemory)>;

/// Confirms a suspect. A use after free fails by chance, and for builds with
/// different heaps the chances differ. So the candidate has to fail every time
/// on one kind of heap, and the baseline never, on either kind.
bool isRegression(GateRun baseline, GateRun candidate);

} // namespace forall

#endif // FORALL_TRIAGE_REGRESSION_H
