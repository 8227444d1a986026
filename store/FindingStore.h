// The findings of one run, in memory and in its folder.

#ifndef FORALL_STORE_FINDINGSTORE_H
#define FORALL_STORE_FINDINGSTORE_H

#include "store/FindingFiles.h"
#include "store/Summary.h"
#include "triage/Grouping.h"

namespace forall {

class FindingStore {
public:
  explicit FindingStore(std::string out) : out(std::move(out)) {}

  /// See `FindingGroups::add`. What is new is on disk when this returns, and
  /// `say` is told of it.
  Error add(Finding finding, function_ref<void(const Twine &)> say);
  /// Writes the hits of each finding, and lists them all in `summary`.
  Error save(Summary &summary) const;

  ArrayRef<Finding> get() const { return groups.findings; }

  FindingGroups groups;

private:
  std::string out;
};

/// Whether `out` has findings, and no summary to say which of them count.
bool hasLostSummary(StringRef out);

/// The findings of the run that `summary` describes, from its folder `out`: all
/// that it lists, and any that the run stored just before it was killed. A file
/// that is missing or damaged is an error.
Expected<std::vector<Finding>> loadFindings(StringRef out,
                                            const Summary &summary);

/// Those, and one for each other cause that an earlier run left in the folder.
Expected<std::vector<Finding>> loadFindingsOfAllRuns(StringRef out,
                                                     const Summary &summary);

} // namespace forall

#endif // FORALL_STORE_FINDINGSTORE_H
