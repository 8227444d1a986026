// The contents of `coverage.json`.

#ifndef FORALL_STORE_COVERAGEFILE_H
#define FORALL_STORE_COVERAGEFILE_H

#include "targets/coverage/Coverage.h"

namespace forall {

struct CoverageRecord {
  /// The file that was watched, and `Target::getBuild`.
  std::string library, build;
  std::map<std::string, FileCoverage> files;
  /// How many blocks had been reached after how many seconds.
  std::map<int64_t, int64_t> timeline;

  int64_t countReached() const;
  /// Adds what another run reached in the same build.
  void add(const CoverageRecord &other);

  /// Nothing if the run in `folder` had no coverage.
  static Expected<std::optional<CoverageRecord>> load(const Twine &folder);
  Error save(const Twine &folder) const;
};

/// Adds the cases in the corpus of the run in `from`, and its coverage, to
/// those in `to`.
Error mergeCoverage(const Twine &from, const Twine &to);

} // namespace forall

#endif // FORALL_STORE_COVERAGEFILE_H
