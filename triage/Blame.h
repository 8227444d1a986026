// Finds the step after which a program is wrong.

#ifndef FORALL_TRIAGE_BLAME_H
#define FORALL_TRIAGE_BLAME_H

#include "check/Sandbox.h"
#include "triage/Signature.h"

namespace forall {

struct Failure {
  /// The steps whose result was taken as the original. Not zero only behind a
  /// known bug.
  unsigned base = 0;
  /// The blamed step, counted from 0, and its `getStepName`.
  unsigned step = 0;
  std::string stepName;
  /// The outcome of the steps up to and including that one.
  Outcome outcome;
  Signature signature;
  bool isKnown = false;
};

/// The outcome of the first `count` steps.
using ProbePrefix = function_ref<Outcome(unsigned count)>;

/// Finds the first wrong one of `steps` from number `base`, given that all of
/// them together gave the failure `whole`. It leaves the signature empty.
Failure findWrongStep(ArrayRef<StepInfo> steps, unsigned base,
                      const Outcome &whole, ProbePrefix probe);

/// Whether a failure of a case has a cause that is already on record. It may
/// add to the signature what it has found out.
using IsKnown = function_ref<bool(const Case &, Failure &)>;

/// Blames the first wrong step of `input`, whose steps together gave the
/// failure `outcome`. If that is a known bug and leaves a defined program, goes
/// on from there, so that it hides no other. All failures but the last are
/// known.
SmallVector<Failure, 1> blame(Sandbox &sandbox, const Case &input,
                              const Outcome &outcome,
                              IsKnown isKnown = nullptr);

/// The payload after the first `count` steps. Empty if the compiler dies.
std::string printAfter(Sandbox &sandbox, const Case &input, unsigned count);

} // namespace forall

#endif // FORALL_TRIAGE_BLAME_H
