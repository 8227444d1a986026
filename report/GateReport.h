// What a gate has found, and the forms in which people and CI systems read it.

#ifndef FORALL_REPORT_GATEREPORT_H
#define FORALL_REPORT_GATEREPORT_H

#include "campaign/Differ.h"
#include "store/Counts.h"
#include "store/FindingStore.h"

namespace forall {

struct GateResult {
  explicit GateResult(const GateOptions &options)
      : options(options), regressions(options.campaign.out) {}

  /// Cases of one family, or one stored case, that changed in the same way.
  struct Group {
    Change change;
    std::string name;
    Verdict baseline, candidate;
    /// The file of the first such case, and what was said of it.
    std::string example, detail;
    int64_t cases = 0;
  };
  int64_t count(Change change) const;
  /// Why the run proves nothing, if it does not.
  std::optional<std::string> findTrouble() const;
  ExitCode getExitCode() const;

  llvm::json::Value toJSON() const;
  std::string toText() const;
  std::string toMarkdown() const;
  std::string toJUnit() const;

  const GateOptions &options;
  /// The counts are the candidate's.
  RunCounts counts;
  /// The cases that both sides were judged on, and the candidate transformed.
  int64_t tested = 0;
  FindingStore regressions;
  std::vector<Group> groups;
  /// Suspects that were no sure regression, and those for which time ran out
  /// after another had been confirmed.
  int64_t unstable = 0, unexamined = 0;
  double seconds = 0;
};

} // namespace forall

#endif // FORALL_REPORT_GATEREPORT_H
