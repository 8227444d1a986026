// What a campaign has found so far, in memory and in its folder.

#ifndef FORALL_CAMPAIGN_FUZZRUN_H
#define FORALL_CAMPAIGN_FUZZRUN_H

#include "campaign/Guide.h"
#include "report/Progress.h"
#include "store/FindingStore.h"

namespace forall {

class FuzzRun {
public:
  FuzzRun(CampaignOptions &options, Progress &progress)
      : options(options), progress(progress), findings(options.out) {}

  /// Takes up the run in the folder if it is this one, perhaps with its seed.
  /// Another run's summary is put aside, for when that one is resumed.
  Error open();

  /// The time that this takes does not count.
  Error startGuide(mlir::MLIRContext &context);

  bool hasFindings() const { return !findings.get().empty(); }
  /// Forgets the findings of a resumed run that are known issues by now.
  void dropAcceptedFindings();

  /// Whether `failure` is a hit of a known issue or of a finding.
  bool explains(const Signature &failure) const;

  /// Whether the last failure of `record` is to be reduced, to see that it
  /// needs the trigger of the known issue that it looks like.
  bool needsEvidence(const CaseRecord &record) const;
  /// Counts a case. `finding` is what triage made of its last failure, if it
  /// was triaged. A new finding is on disk when this returns.
  Error add(const CaseRecord &record, std::optional<Finding> finding);
  void addStale(const KnownIssue &issue, StringRef reason);

  /// Writes `summary.json`, and the hits of each finding.
  Error save();
  /// Prints the summary, and gives the exit code.
  ExitCode conclude() const;

  std::string describeProgress() const;
  /// The time since this process took up the run.
  double getSeconds() const { return secondsSince(start); }

  Summary summary;
  std::optional<Guide> guide;

private:
  Error resume(Summary stored);
  const KnownIssue *findKnown(const Signature &failure) const;
  bool addHit(const Signature &failure);
  Error addFinding(const CaseRecord &record, Finding finding);
  Error addTrouble(const CaseRecord &record);

  CampaignOptions &options;
  Progress &progress;
  /// Failures of whole pipelines, each with the known issue of the pass inside.
  std::vector<std::pair<Signature, const KnownIssue *>> knownInPipelines;
  Clock::time_point start = Clock::now(), lastSaved = start;
  double earlierSeconds = 0, coverageSavedAt = 0;
  FindingStore findings;
};

} // namespace forall

#endif // FORALL_CAMPAIGN_FUZZRUN_H
