// What the jobs of a gate do: run cases on both sides, and examine suspects.

#ifndef FORALL_CAMPAIGN_DIFFER_H
#define FORALL_CAMPAIGN_DIFFER_H

#include "campaign/Gate.h"
#include "triage/Finding.h"
#include "triage/Regression.h"

namespace forall {

struct Comparison {
  Change change = Change::None;
  Verdict baseline = Verdict::Error;
  /// Has the candidate's failure for a suspect, and either side's trouble.
  CaseRecord candidate;
  /// What the side said that makes the change.
  std::string detail;
  /// Whether the two sides make something different of the case.
  bool isChanged = false;
  /// If not, a generated case is not run. Then this says whether it was
  /// transformed.
  std::optional<bool> transformsAlike;
  FORALL_FIELDS(change, baseline, candidate, detail, isChanged, transformsAlike)
};

/// The workspace of a gate's job.
struct Differ {
  Differ(mlir::MLIRContext &context, const GateOptions &options);

  const GateOptions &options;
  Sandbox baseline, candidate;
};

/// Compares cases that are either all stored or all generated.
struct CompareBatch {
  SmallVector<uint64_t> numbers;
  FORALL_FIELDS(numbers)
  std::vector<Comparison> serve(Differ &differ) const;
};

/// Gives the reduced finding for a suspect, unless it is not surely a
/// regression.
struct ExamineSuspect {
  uint64_t number = 0;
  FORALL_FIELDS(number)

  std::optional<Finding> serve(Differ &differ) const;
};

} // namespace forall

#endif // FORALL_CAMPAIGN_DIFFER_H
