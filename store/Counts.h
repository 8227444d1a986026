// The counts of a campaign.

#ifndef FORALL_STORE_COUNTS_H
#define FORALL_STORE_COUNTS_H

#include "store/CaseRecord.h"

namespace forall {

struct Counts {
  int64_t cases = 0, restructured = 0, proved = 0;
  std::map<Verdict, int64_t> verdicts;

  void add(const CaseRecord &record);
  void add(const Counts &other);
  int64_t count(ExitCode code) const;
  /// The cases in which the compiler did something: those that pass or fail.
  int64_t getTransformed() const;
  double getTransformedShare() const;
  /// Such as "12 of 90 passes were proved".
  std::string describeProved() const;
};

/// How many cases a pass was given, and how many of them it changed itself.
struct PassCounts {
  int64_t cases = 0, changed = 0;
  FORALL_FIELDS(cases, changed)
};

/// The counts of all cases, and by family, feature and executor.
struct RunCounts {
  void add(const CaseRecord &record);
  void add(const RunCounts &other);
  /// Such as "interp 90, sim 80; no GPU was used".
  std::string describeExecuted(StringRef gpu) const;
  /// For each pass, a line such as "cse changed 12 of 90 cases".
  std::vector<std::string> describePasses() const;
  /// Counts the passes of `record` alone.
  void addPasses(const CaseRecord &record);
  /// The complaint if a device skipped most of the kernels it was given. Of
  /// the one that was `sampled`, a few cases tell too little.
  std::optional<std::string> findDeviceShortfall(StringRef sampled = "") const;

  Counts total;
  std::map<std::string, Counts> families, features;
  std::map<std::string, int64_t> executed;
  /// By executor and reason, as in "cuda: threads".
  std::map<std::string, int64_t> skipped;
  /// The cases that the harness could not judge, by its own fault.
  int64_t troubles = 0;
  /// How often two features were in one case. The first is the lesser.
  std::map<std::string, std::map<std::string, int64_t>> featurePairs;
  int64_t injected = 0;
  /// How many mutants were made. By reason, the derived cases that were no fair
  /// tests, and are in no other count.
  int64_t mutants = 0;
  std::map<std::string, int64_t> discarded;
  /// For the passes that the user has named, in a pipeline or by a seed.
  std::map<std::string, PassCounts> passes;
  FORALL_FIELDS(families, features, featurePairs, executed, injected, skipped,
                troubles, mutants, discarded, passes)
  static constexpr StringRef kFirstOptional = "mutants";
};

bool fromJSON(const llvm::json::Value &, Counts &, llvm::json::Path);
llvm::json::Value toJSON(const Counts &counts);

} // namespace forall

#endif // FORALL_STORE_COUNTS_H
