// Runs cases on both sides of a gate, and says how the sides differ.

#ifndef FORALL_CAMPAIGN_DIFFER_H
#define FORALL_CAMPAIGN_DIFFER_H

#include "campaign/Gate.h"
#include "campaign/Job.h"

namespace forall {

enum class Change : uint8_t {
  /// Neither side fails, and the candidate does all that the baseline does.
  None,
  /// Only the candidate failed, in a run that is not yet confirmed.
  Suspect,
  Fix,
  Common,
  Lost,
  /// One side could not be judged.
  NotCompared,
};

struct Comparison {
  Change change = Change::None;
  Verdict baseline = Verdict::Error;
  /// Has the candidate's failure for a suspect, and either side's trouble.
  CaseRecord candidate;
  /// What the side said that makes the change.
  std::string detail;
};

llvm::json::Value toJSON(const Comparison &comparison);
bool fromJSON(const llvm::json::Value &, Comparison &, llvm::json::Path);

class Differ {
public:
  Differ(mlir::MLIRContext &context, const GateOptions &options);

  /// The cases with numbers from `first` up to `end`.
  std::vector<Comparison> compare(int64_t first, int64_t end);

  /// The reduced finding for a suspect, unless it is not surely a regression.
  std::optional<Finding> examine(int64_t number);

private:
  bool isRegression(const Case &input);
  Change classify(const Case &input, Outcome &before, Outcome &after,
                  bool &hasSeenLoss);

  const GateOptions &options;
  Sandbox baseline, candidate;
};

} // namespace forall

#endif // FORALL_CAMPAIGN_DIFFER_H
