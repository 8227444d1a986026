// One cause of failure, with its smallest case.

#ifndef FORALL_TRIAGE_FINDING_H
#define FORALL_TRIAGE_FINDING_H

#include "triage/Signature.h"

#include <map>

namespace forall {

/// The fields of `finding.json`, beside those of the outcome.
struct FindingFacts {
  /// A digest of `cause`, and so the same in every run.
  std::string id;
  std::string cause, title;
  /// The failures that are counted as hits. The first is the stored case's.
  std::vector<Signature> signatures;
  int64_t hits = 0;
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
  double foundAfterSeconds = 0;
  /// The size of the reduced case, and the time that reducing took.
  int ops = 0;
  int64_t largestDim = 0;
  double reduceSeconds = 0;
  FORALL_FIELDS(id, cause, signatures, hits, step, stepName, isFlaky,
                stockStatus, stockDetail, target, targetVersion, family,
                firstFailure, caseIndex, foundAfterSeconds, ops, largestDim,
                reduceSeconds, title, run, build, mergedInto)
  static constexpr StringRef kFirstOptional = "title";

  FindingFacts &getFacts() { return *this; }
  const FindingFacts &getFacts() const { return *this; }
};

/// The case of the second signature, where that is a whole pipeline's.
constexpr llvm::StringLiteral kPipelineCaseFile = "variant-2.mlir";

struct Finding : FindingFacts {
  /// What `case.mlir` earns: a failure, or suspect output.
  Outcome outcome;
  /// Where it is stored, below the folder of its run.
  std::string folder;
  /// The files beside `finding.json`, by name.
  std::map<std::string, std::string> files;
  /// For the bug report, and not stored: the command that replays the case,
  /// with `%s` for its path, and the values of its arguments.
  std::string command, inputs;
  /// Nor this: if the pass failed inside a pipeline, the command for the file
  /// `kPipelineCaseFile`.
  std::string pipelineCommand;
  /// For the title: the wrong pass inside the blamed step, if it fails only
  /// there.
  std::string innerPass;
  /// Not stored either: the failure before `Signature::widen`.
  std::optional<Signature> exactFailure;
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  FORALL_FIELDS(getFacts(), outcome, files, command, inputs, pipelineCommand,
                exactFailure)

  /// The text of one of `files`. Empty if there is none of that name.
  std::string getFile(const std::string &name) const {
    return files.contains(name) ? files.at(name) : "";
  }
  bool matches(const Signature &failure) const;
  /// The stored case's failure. A pattern lists several verdicts; this has one.
  Signature getFailure() const;
};

/// 1 if one of `findings` is a failure, and 2 if all are suspect output.
ExitCode getExitCode(ArrayRef<Finding> findings);

} // namespace forall

#endif // FORALL_TRIAGE_FINDING_H
