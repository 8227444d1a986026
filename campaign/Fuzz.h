// A fuzzing run: many generated cases, over several processes.

#ifndef FORALL_CAMPAIGN_FUZZ_H
#define FORALL_CAMPAIGN_FUZZ_H

#include "campaign/Aim.h"
#include "store/Summary.h"
#include "triage/KnownIssues.h"

namespace forall {

struct CampaignOptions {
  CheckOptions check;
  Source source;
  /// Whether the seed was drawn, so that a run which is resumed may keep its
  /// own.
  bool isSeedFree = false;
  /// It ends after the cases with lower numbers than this, or after this long.
  uint64_t cases = UINT64_MAX;
  double seconds = std::numeric_limits<double>::infinity();
  /// It takes the cases whose number is `shard` modulo `numShards`.
  uint64_t shard = 0, numShards = 1;
  unsigned jobs = 1;
  std::string out;
  KnownIssues known;
  /// See `Evidence`. It may be null.
  std::shared_ptr<Target> reference;
  /// Print the summary as JSON.
  bool json = false;
  Aim aim;
  /// See `Guide`.
  bool isGuided = false;

  /// The summary of such a run before its first case.
  Summary describe() const;
  /// How long one failure may be reduced.
  double getSecondsToReduce() const { return std::max(seconds / 2, 20.0); }
};

/// Runs, or resumes, until the budget is spent or the user interrupts. Results
/// depend on the seed and the number of cases, not on the number of jobs.
Expected<ExitCode> runCampaign(CampaignOptions options);

} // namespace forall

#endif // FORALL_CAMPAIGN_FUZZ_H
