// The contents of `summary.json`: all that it takes to resume, merge or report.

#ifndef FORALL_STORE_SUMMARY_H
#define FORALL_STORE_SUMMARY_H

#include "store/Counts.h"

namespace forall {

struct KnownHit {
  std::string id, title, upstream, reproducer;
  int64_t hits = 0;
  double foundAfter = 0;
};

struct Summary {
  /// What was run. The seed is text: not every reader of JSON keeps 64 bits.
  std::string seed, shard, fault, target, targetVersion, device;
  int64_t jobs = 0;
  /// Digests of all that decides the cases and their verdicts, which the shards
  /// of a campaign share, and of the files of the compiler under test.
  std::string campaign, build;
  /// The number of the first case that is not counted, and whether the run
  /// ended because its budget was spent.
  int64_t next = 0;
  bool isFinished = false;
  /// For a merge: the `getRunId` of each run in it.
  std::vector<std::string> parts;

  RunCounts counts;
  /// By the id of each finding, and of each known issue.
  std::map<std::string, int64_t> findingHits;
  std::map<std::string, KnownHit> known;
  std::map<std::string, std::string> stale;
  double seconds = 0;
  /// The time that all jobs together spent on blaming and reducing.
  double triageSeconds = 0;
  /// Failures that no fresh process showed again.
  int64_t unconfirmed = 0;

  /// Names this shard of this campaign, as a file may be named.
  std::string getRunId() const;
  /// Whether the finding `id`, first met by `run`, counts for this run, and is
  /// not only left in its folder by an earlier one.
  bool includes(const std::string &id, StringRef run) const {
    return run == getRunId() || findingHits.contains(id);
  }
  /// Adds the counts of a run that went on beside this one.
  void add(const Summary &other);
  /// Why the run proves nothing, if it does not.
  std::optional<std::string> findTrouble() const;
  /// All but the findings.
  void print(llvm::raw_ostream &os) const;

  llvm::json::Object toJSON() const;
  static Expected<Summary> read(const llvm::json::Value &stored,
                                StringRef path);
  static Expected<Summary> load(const Twine &path);
};

} // namespace forall

#endif // FORALL_STORE_SUMMARY_H
