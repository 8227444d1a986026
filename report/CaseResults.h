// The output of the commands that judge given files.

#ifndef FORALL_REPORT_CASERESULTS_H
#define FORALL_REPORT_CASERESULTS_H

#include "check/CheckOptions.h"
#include "report/Terminal.h"
#include "store/Counts.h"

namespace forall {

/// Prints each outcome as it comes, and sums them up.
class CaseResults {
public:
  /// If `expects`, a case succeeds by earning a verdict of its EXPECT line.
  CaseResults(const CheckOptions &options, bool asJson, bool expects)
      : options(options), asJson(asJson), expects(expects) {}

  /// `sources` starts with the file whose EXPECT line counts. `blamedPass` is
  /// the pass of a pipeline after which the failure first shows.
  void add(const Outcome &outcome, ArrayRef<Case> sources,
           StringRef blamedPass = "");
  ExitCode finish() const;

private:
  const CheckOptions &options;
  bool asJson, expects;
  ExitCode code = ExitOk;
  RunCounts counts;
  unsigned unexpected = 0;
};

} // namespace forall

#endif // FORALL_REPORT_CASERESULTS_H
