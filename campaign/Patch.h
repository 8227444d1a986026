// What a patch to a compiler's repository touches: tests, and passes.

#ifndef FORALL_CAMPAIGN_PATCH_H
#define FORALL_CAMPAIGN_PATCH_H

#include "core/Support.h"

#include <set>
#include <vector>

namespace forall {

struct Patch {
  /// The differences between `revision` and the files of the git repository
  /// that the current folder is in.
  static Expected<Patch> read(StringRef revision);

  /// The passes that the changed source files define.
  std::set<std::string> passes;
  /// The changed source files that define none.
  std::vector<std::string> otherSources;
  /// The tests that differ or are new, and those that run one of `passes` or a
  /// pass that uses one of `otherSources`.
  std::vector<std::string> changedTests, testsOfPasses;
};

} // namespace forall

#endif // FORALL_CAMPAIGN_PATCH_H
