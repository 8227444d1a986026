// What became of one section of a file, under each of its RUN lines.

#ifndef FORALL_REPORT_SECTIONRESULT_H
#define FORALL_REPORT_SECTIONRESULT_H

#include "core/Case.h"

namespace forall {

struct SectionResult {
  struct Run {
    /// The line of the file that the RUN line is on, or 0, and its passes.
    int line = 0;
    std::string pipeline;
    Outcome outcome;
    /// The pass after which a failure first shows.
    std::string blamedPass;
    /// Set if `--xfail` allows this outcome: the reason that it gives.
    std::optional<std::string> excuse;
    FORALL_FIELDS(line, pipeline, outcome, blamedPass, excuse)
  };
  std::vector<Run> runs;
  FORALL_FIELDS(runs)

  /// The run that decides the section's verdict. A failure outranks trouble,
  /// that outranks a pass, and a pass outranks `declined`. What is excused
  /// comes after what is not.
  const Run &getGravest() const;
};

} // namespace forall

#endif // FORALL_REPORT_SECTIONRESULT_H
