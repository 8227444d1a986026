// One of a campaign's jobs: a process that generates, checks and triages.

#ifndef FORALL_CAMPAIGN_LANE_H
#define FORALL_CAMPAIGN_LANE_H

#include "campaign/Campaign.h"
#include "campaign/triage/Finding.h"

namespace forall {

/// What became of one case.
struct CaseRecord {
  int64_t index = 0;
  std::string family;
  std::vector<std::string> features, executed;
  /// The executors that could not run, and why.
  std::map<std::string, std::string> skipped;
  Verdict verdict = Verdict::Error;
  /// Set if, and only if, the verdict is the harness's fault.
  std::string message;
  /// Whether the fault that was asked for found a place.
  bool wasInjected = false;
  /// All but the last are known issues.
  std::vector<Signature> failures;
  /// The seconds that blaming took.
  double triageSeconds = 0;
};

/// The work itself runs in a further child, so a lane outlives any crash of the
/// compiler under test.
class Lane {
public:
  Lane(mlir::MLIRContext &context, const CampaignOptions &options);

  /// Each starts work that `receive` collects.
  void startChecks(ArrayRef<int64_t> indices);
  void startTriage(int64_t index, unsigned budget);

  struct Result {
    /// For triage, one: the case as a fresh process sees it.
    std::vector<CaseRecord> records;
    std::optional<Finding> finding;
  };
  Expected<Result> receive();

  ChildProcess process;

private:
  llvm::json::Value serve(const llvm::json::Object &request);

  const CampaignOptions &options;
  /// Used only in the lane's own process.
  Checker checker;
};

} // namespace forall

#endif // FORALL_CAMPAIGN_LANE_H
