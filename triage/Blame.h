// Finds the step of a schedule after which a program is wrong.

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
  /// What a schedule that ends with that step earns.
  Outcome outcome;
  Signature signature;
};

/// Whether a failure has a cause that is already on record.
using IsKnown = function_ref<bool(const Signature &)>;

/// Blames the first wrong step of `input`, whose whole schedule gave the
/// failure `outcome`. If that is a known bug and leaves a defined program, goes
/// on from there, so that it hides no other. All failures but the last are
/// known.
SmallVector<Failure, 1> blame(Sandbox &sandbox, const Case &input,
                              const Outcome &outcome, IsKnown isKnown);

/// The payload after the first `count` steps. Empty if the compiler dies.
std::string printAfter(Sandbox &sandbox, const Case &input, unsigned count);

} // namespace forall

#endif // FORALL_TRIAGE_BLAME_H
