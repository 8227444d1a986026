// What a campaign has found so far, in memory and in its folder.

#ifndef FORALL_CAMPAIGN_LEDGER_H
#define FORALL_CAMPAIGN_LEDGER_H

#include "campaign/Lane.h"
#include "campaign/Progress.h"
#include "campaign/Tally.h"
#include "campaign/triage/FindingSet.h"

namespace forall {

class Ledger {
public:
  Ledger(const CampaignOptions &options, Progress &progress)
      : options(options), progress(progress), findings(options.out) {}

  /// Whether `failure` is a hit of a known issue or of a finding.
  bool explains(const Signature &failure) const;

  /// Counts a case. `finding` is what triage made of its last failure, if it
  /// was triaged. A new finding is on disk when this returns.
  Error add(const CaseRecord &record, std::optional<Finding> finding);
  void addStale(const KnownIssue &issue, StringRef reason);

  /// Writes `summary.json`, and the hits of each finding.
  Error save();
  /// Prints the summary, and gives the exit code.
  ExitCode conclude() const;

  std::string describeProgress() const;
  double getSeconds() const { return secondsSince(start); }

  /// The time that all jobs together spent on blaming and reducing.
  double triageSeconds = 0;
  /// Failures that no fresh process showed again.
  int64_t unconfirmed = 0;

private:
  bool addHit(const Signature &failure);
  Error addFinding(const CaseRecord &record, Finding finding);
  Error addTrouble(const CaseRecord &record);
  llvm::json::Value summarize() const;
  void printSummary(llvm::raw_ostream &os) const;
  /// Why the run proves nothing, if it does not.
  std::optional<std::string> findTrouble() const;

  const CampaignOptions &options;
  Progress &progress;
  Clock::time_point start = Clock::now(), lastSaved = start;
  Tally tally;
  FindingSet findings;
  struct KnownHits {
    int64_t count = 0;
    double firstAfter = 0;
  };
  std::map<std::string, KnownHits> knownHits;
  std::map<std::string, std::string> stale;
};

} // namespace forall

#endif // FORALL_CAMPAIGN_LEDGER_H
