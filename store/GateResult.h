// What a gate has found, and its verdict.

#ifndef FORALL_STORE_GATERESULT_H
#define FORALL_STORE_GATERESULT_H

#include "store/Summary.h"
#include "targets/Target.h"
#include "triage/Finding.h"
#include "triage/Regression.h"

namespace forall {

/// A kind of change that is reported by groups of cases.
struct ChangeSection {
  Change change;
  /// Its name in `summary.json`, and for people.
  StringRef key, title;
};
ArrayRef<ChangeSection> getChangeSections();

struct GateResult {
  /// Cases of one family, or one stored case, that changed in the same way.
  struct Group {
    Change change;
    std::string name;
    Verdict baseline, candidate;
    /// The file of the first such case, and what was said of it.
    std::string example, detail;
    int64_t cases = 0;

    /// Such as "pair: pass -> declined".
    std::string describe() const;
  };

  int64_t count(Change change) const;
  /// Why the run proves nothing, if it does not.
  std::optional<std::string> findTrouble() const;
  /// Whether cases that have changed so fail the gate.
  bool fails(Change change) const {
    return change == Change::NewError ||
           (change == Change::Lost && failsOnLost);
  }
  Tally tally() const;
  /// The verdict in a few words, and how much was run in a few sentences.
  std::string getHeadline() const;
  std::string describeRun() const;
  /// A line for each pass that has run or has changed.
  std::vector<std::string> describePasses() const;
  /// The contents of `summary.json`.
  llvm::json::Value toJSON() const;

  /// The candidate's counts. Its `unconfirmed` are the suspects that were no
  /// sure regression.
  Summary run;
  std::shared_ptr<Target> baseline, candidate;
  /// Whether a fusion that the candidate no longer does fails the gate.
  bool failsOnLost = false;
  /// Whether it is trouble if both sides produce the same IR for every case.
  bool failsOnUnchanged = false;
  /// The passes that the patch has changed, which have to be exercised, and its
  /// source files that define no pass.
  std::vector<std::string> changedPasses, otherSources;
  /// Why files could not be read.
  std::vector<std::string> unreadable;
  /// The cases of which the two sides make something different.
  int64_t changed = 0;
  /// The cases that the candidate transformed, either just as the baseline
  /// does, or so that it was judged.
  int64_t tested = 0;
  /// Suspects for which time ran out after another had been confirmed.
  int64_t unexamined = 0;
  /// The failures that only the candidate has, and its suspect output.
  std::vector<Finding> regressions, suspects;
  std::vector<Group> groups;
};

} // namespace forall

#endif // FORALL_STORE_GATERESULT_H
