// What tells one cause of failure from another.

#ifndef FORALL_TRIAGE_SIGNATURE_H
#define FORALL_TRIAGE_SIGNATURE_H

#include "core/Outcome.h"

namespace forall {

/// Describes one failure, or matches many.
struct Signature {
  /// The kind of the blamed step. Steps that share their code share a kind.
  std::string step;
  /// One verdict for a failure, and any number for a pattern.
  std::vector<Verdict> verdicts;
  /// The diagnostic or crash site, without what varies between cases.
  std::string symptom;
  /// The unusual properties of the ops that the step worked on, sorted.
  std::vector<std::string> traits;
  FORALL_FIELDS(step, verdicts, symptom, traits)

  static Signature of(StringRef stepName, const Outcome &outcome,
                      std::vector<std::string> traits);

  /// Whether `failure` has this step and symptom, one of these verdicts, and
  /// all of these traits.
  bool matches(const Signature &failure) const;

  /// The pattern for this failure and its likes. One bug gives a mismatch, an
  /// undefined value or a race, depending on what the wrong cells held before.
  /// A memory error shows in a way that depends on the heap.
  Signature widen() const;

  /// Names the cause: the step, whether it broke the IR or the values, and the
  /// traits. The symptom counts only where there are no traits, since that of a
  /// memory error changes with the heap.
  std::string getCause() const;

  /// Such as "tile-and-fuse: invalid-ir (use before definition) with pad".
  std::string describe() const;

  bool operator==(const Signature &) const = default;
};

/// Whether the transform interpreter crashed as it checked the handles of a
/// step that had not yet begun.
bool hasDanglingHandle(const Outcome &outcome);

/// The kind of step, given `getStepName`.
std::string getStepKind(StringRef stepName);

/// The innermost of `frames` that is not a basic accessor of the IR.
std::string findCrashSite(ArrayRef<std::string> frames);

/// Whether such a site is a part of a transform, and not what runs them all.
bool isSpecificSite(StringRef site);

} // namespace forall

#endif // FORALL_TRIAGE_SIGNATURE_H
