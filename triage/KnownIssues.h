// Bugs that are on record, and that a campaign counts but does not report.

#ifndef FORALL_TRIAGE_KNOWNISSUES_H
#define FORALL_TRIAGE_KNOWNISSUES_H

#include "check/Sandbox.h"
#include "triage/Signature.h"

namespace forall {

constexpr int kKnownIssuesFormat = 1;

struct KnownIssue {
  std::string id, title;
  /// The versions that have the bug. "22.1" stands for every 22.1.x.
  std::vector<std::string> versions;
  /// A link to the upstream report, if there is one.
  std::string upstream;
  /// A case file, relative to the list.
  std::string reproducer;
  std::vector<Signature> signatures;

  bool affects(StringRef version) const;
  bool matches(const Signature &failure) const;
  /// Whether it is a memory error, which any one replay may fail to show.
  bool dependsOnHeap() const;
  /// Why its reproducer `input` no longer shows it, or nothing if it does.
  std::optional<std::string> findStaleness(Sandbox &sandbox,
                                           const Case &input) const;
};

struct KnownIssues {
  /// The list that ships with the tool.
  static std::string findDefault();
  static Expected<KnownIssues> load(StringRef path,
                                    int64_t maxSize = kMaxFileSize);
  static Expected<KnownIssues> parse(StringRef text, StringRef path);

  /// Adds `issue` to the end of the list at `path`, which need not exist, and
  /// stores `reproducer` beside it. Comments in the list are kept.
  static Error append(StringRef path, KnownIssue issue, StringRef reproducer);

  /// The most specific issue that `failure` matches.
  const KnownIssue *find(const Signature &failure) const;

  Expected<Case> loadReproducer(const KnownIssue &issue) const;

  std::string path;
  std::vector<KnownIssue> issues;
};

} // namespace forall

#endif // FORALL_TRIAGE_KNOWNISSUES_H
