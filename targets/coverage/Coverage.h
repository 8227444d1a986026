// Which blocks of the compiler under test have run.

#ifndef FORALL_TARGETS_COVERAGE_COVERAGE_H
#define FORALL_TARGETS_COVERAGE_COVERAGE_H

#include "targets/Target.h"
#include "targets/coverage/CodeMap.h"

namespace forall {

struct FileCoverage {
  int64_t numBlocks = 0;
  /// One bit for each block.
  std::vector<uint8_t> reached;
  /// Set for a file of a chosen pass: its functions that never ran.
  std::optional<std::vector<std::string>> unreached;

  int64_t countReached() const;
};

class Coverage {
public:
  /// Watches the code of `target` in this process and in all later children.
  /// That is possible once. `pipeline` has the chosen passes.
  static Expected<Coverage> start(const Target &target, StringRef pipeline);

  static int64_t countReached();
  /// By name, each file that is watched.
  std::map<std::string, FileCoverage> describe() const;

  /// The library or program that is watched.
  std::string path;

private:
  CodeMap map;
  SmallVector<unsigned> passFiles;
};

/// Watches a library that this process has loaded since `Coverage::start`.
void watchLoadedLibrary();
/// The variables under which an external tool is watched, if any is.
std::vector<std::string> getCoverageEnvironment();

} // namespace forall

#endif // FORALL_TARGETS_COVERAGE_COVERAGE_H
