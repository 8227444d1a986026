// One of a campaign's jobs: a process that generates, checks and triages.

#ifndef FORALL_CAMPAIGN_JOB_H
#define FORALL_CAMPAIGN_JOB_H

#include "campaign/Fuzz.h"
#include "store/CaseRecord.h"
#include "triage/Finding.h"

namespace forall {

/// The work itself runs in a further child, so a lane outlives any crash of the
/// compiler under test.
class JobProcess {
public:
  JobProcess(mlir::MLIRContext &context, const CampaignOptions &options);

  /// Each starts work that `receive` collects.
  void startChecks(ArrayRef<int64_t> indices);
  void startTriage(int64_t index, unsigned budget);

  struct Result {
    /// For triage, one: the case as a fresh process sees it.
    std::vector<CaseRecord> records;
    std::optional<Finding> finding;
  };
  Expected<Result> receive();

  /// How many cases are worth one `startChecks`.
  size_t getBatchSize() const { return sandbox.getBatchSize(); }

  ChildProcess process;

private:
  llvm::json::Value serve(const llvm::json::Object &request);

  const CampaignOptions &options;
  /// Used only in the lane's own process.
  Sandbox sandbox;
};

} // namespace forall

#endif // FORALL_CAMPAIGN_JOB_H
