// Names the step after which a program is wrong, and what is unusual about it.

#ifndef FORALL_TRIAGE_BLAME_H
#define FORALL_TRIAGE_BLAME_H

#include "check/History.h"
#include "triage/Signature.h"

namespace forall {

struct Failure : WrongStep {
  /// The steps whose result was taken as the original. Not zero only behind a
  /// known bug.
  unsigned base = 0;
  std::string stepName;
  Signature signature;
  bool isKnown = false;
  /// Set if the case fails alike without the pass that was given: the pipeline
  /// that it takes. The rest is then about that.
  std::string plainerPipeline;
  /// Whether it is known by its signature alone.
  bool lacksEvidence = false;
};

/// `findWrongStep`, corrected by the stack of a crash. It leaves the signature
/// empty.
Failure blameStep(const History &history, unsigned base, const Outcome &whole);

/// The traits of the first step of `input` that has the name `stepName`.
std::vector<std::string> findStepTraits(Sandbox &sandbox, const Case &input,
                                        StringRef stepName,
                                        const Settings &settings);

/// Whether a failure of a case has a cause that is already on record. It may
/// add to the failure what it has found out.
using IsKnown = function_ref<bool(const Case &, Failure &)>;

/// Blames the first wrong step of `input`, whose steps together gave `outcome`,
/// a failure or suspect output. If that is a known bug and leaves a defined
/// program, goes on from there, so that it hides no other. All failures but the
/// last are known.
SmallVector<Failure, 1> blame(Sandbox &sandbox, const Case &input,
                              const Outcome &outcome, Settings settings = {},
                              IsKnown isKnown = nullptr);

} // namespace forall

#endif // FORALL_TRIAGE_BLAME_H
