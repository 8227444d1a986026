// The output of the commands that judge given files.

#ifndef FORALL_REPORT_CASERESULTS_H
#define FORALL_REPORT_CASERESULTS_H

#include "check/CheckOptions.h"
#include "report/JUnit.h"
#include "report/SectionResult.h"
#include "report/Terminal.h"
#include "store/Counts.h"

namespace forall {

/// Prints each outcome as it comes, and sums them up.
class CaseResults {
public:
  /// If `expects`, a case succeeds by earning a verdict of its EXPECT line.
  CaseResults(const CheckOptions &options, bool asJson, bool expects)
      : options(options), asJson(asJson), expects(expects) {}

  /// `sources` starts with the file whose EXPECT line counts.
  void add(const SectionResult &section, ArrayRef<Case> sources);
  void add(const Outcome &outcome, ArrayRef<Case> sources) {
    add(SectionResult{{{.outcome = outcome}}}, sources);
  }
  const RunCounts &getCounts() const { return counts; }
  /// If set, it gets a test for each section.
  JUnitSuite *junit = nullptr;
  /// Prints the totals.
  Tally finish() const;

private:
  void printTables(llvm::raw_ostream &os) const;

  const CheckOptions &options;
  bool asJson, expects;
  ExitCode code = ExitOk;
  RunCounts counts;
  unsigned unexpected = 0, numTroubles = 0, numExcused = 0;
  /// How many sections need each thing that this tool lacks.
  std::map<std::string, int64_t> missing;
};

} // namespace forall

#endif // FORALL_REPORT_CASERESULTS_H
