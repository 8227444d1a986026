// The sections of a test suite that may fail or go unjudged, each with its
// reason. See docs/suites.md.

#ifndef FORALL_STORE_XFAILLIST_H
#define FORALL_STORE_XFAILLIST_H

#include "core/Case.h"

#include <set>

namespace forall {

/// What a section is known by, wherever it stands in its file.
struct SectionName {
  /// That of its first function, such as "@matmul".
  std::string name;
  /// Stands for its code, without comments and spacing. It counts only if
  /// another section of the file has the same name.
  std::string digest;
  bool isUnique = true;
};
/// One name for each of the sections of a file.
std::vector<SectionName> nameSections(ArrayRef<Case> sections);

struct XfailEntry {
  /// The file is relative to the list.
  std::string file, section, digest;
  /// Set if the file has several RUN lines: the passes and flags of the one
  /// meant.
  std::string passes;
  /// The names of the verdicts that it may get.
  std::vector<std::string> verdicts;
  std::string reason;

  bool allows(Verdict verdict) const {
    return llvm::is_contained(verdicts, getName(verdict));
  }
};

class XfailList {
public:
  /// If `mayBeMissing`, a file that does not exist is an empty list.
  static Expected<XfailList> load(StringRef path, bool mayBeMissing);

  /// The entry for `input`, which is one RUN line of the section `name`, or
  /// null.
  const XfailEntry *find(const Case &input, const SectionName &name) const;
  /// Notes what `input` has got. `hasOtherRuns` if its file has more RUN lines.
  void record(const Case &input, const SectionName &name, bool hasOtherRuns,
              const Outcome &outcome);

  /// A line for each entry of a checked file that is not needed any more.
  std::vector<std::string> describeStale() const;
  /// Writes what was recorded, with the old reasons where the verdict is the
  /// same. The entries of files that exist and were not checked stay.
  Error update() const;

  std::string path;

private:
  std::string getRelativePath(StringRef file) const;

  std::vector<XfailEntry> entries, recorded;
  std::set<std::string> checkedFiles;
  /// By the number of an entry: the verdict that its section has got.
  std::map<size_t, Verdict> met;
};

} // namespace forall

#endif // FORALL_STORE_XFAILLIST_H
