// Sorts findings into one for each cause.

#ifndef FORALL_TRIAGE_GROUPING_H
#define FORALL_TRIAGE_GROUPING_H

#include "triage/Finding.h"

namespace forall {

class FindingGroups {
public:
  /// Whether `failure` matches a signature of some finding.
  bool explains(const Signature &failure) const;
  /// Counts `failure` for the finding that it matches. False if there is none.
  bool addHit(const Signature &failure, int64_t count = 1);

  struct Addition {
    /// The finding that is new or has grown, until the next `add`. Null if
    /// there were only hits to count.
    Finding *changed = nullptr;
    bool isNew = false;
    /// Earlier findings that it covers. They are no longer in the list.
    std::vector<Finding> covered;
  };
  /// Adds `finding` and its hits, as a new cause or to one that it shares.
  Addition add(Finding finding);

  std::vector<Finding> findings;
};

} // namespace forall

#endif // FORALL_TRIAGE_GROUPING_H
