// One cause of failure, with its smallest case.

#ifndef FORALL_TRIAGE_FINDING_H
#define FORALL_TRIAGE_FINDING_H

#include "triage/Signature.h"

#include <map>

namespace forall {

struct Finding {
  /// A digest of `cause`, and so the same in every run.
  std::string id;
  std::string cause;
  /// The failures that are counted as hits. The first is the stored case's.
  std::vector<Signature> signatures;
  int64_t hits = 0;

  /// What `case.mlir` earns.
  Outcome outcome;
  /// The blamed step, counted from 1, and what it does.
  int step = 0;
  std::string stepName;
  /// Whether it failed in only some of several fresh processes.
  bool isFlaky = false;
  /// See `StockRun`.
  std::string stockStatus, stockDetail;
  std::string target, targetVersion;

  /// The `id` of a later finding that covers this one, and has taken its hits.
  std::string mergedInto;

  /// Where and when it was first seen. See `Summary` for the first two.
  std::string run, build, family;
  /// The failure as it was before reduction, unless that was on record.
  std::optional<Signature> firstFailure;
  int64_t caseIndex = 0;
  double foundAfter = 0;
  /// The size of the reduced case, and the seconds that reducing took.
  int ops = 0;
  int64_t largestDim = 0;
  double reduceSeconds = 0;

  /// Where it is stored, below the folder of its run.
  std::string folder;
  /// The files beside `finding.json`, by name.
  std::map<std::string, std::string> files;
  /// For the bug report, and not stored: the command that replays the case,
  /// with `%s` for its path, and the values of its arguments.
  std::string command, inputs;
  /// Not stored either: the failure before `Signature::widen`.
  std::optional<Signature> exactFailure;

  FORALL_FIELDS(id, cause, signatures, hits, outcome, step, stepName, isFlaky,
                stockStatus, stockDetail, target, targetVersion, run, family,
                firstFailure, caseIndex, foundAfter, ops, largestDim,
                reduceSeconds, files, command, inputs, exactFailure)

  bool matches(const Signature &failure) const;
  /// The stored case's failure. A pattern lists several verdicts; this has one.
  Signature getFailure() const;
};

} // namespace forall

#endif // FORALL_TRIAGE_FINDING_H
