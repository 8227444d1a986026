// The steps that a compiler takes on a program, the IR after any of them, and
// the one search for the step that is wrong.

#ifndef FORALL_CHECK_HISTORY_H
#define FORALL_CHECK_HISTORY_H

#include "check/Sandbox.h"
#include "sources/dumps/Timeline.h"

namespace forall {

/// The name of the one step of a case that has none.
constexpr llvm::StringLiteral kNoStep = "no step";

/// Each question is answered on demand, through a sandbox.
class History {
public:
  /// That of the schedule, the pipeline or the compilation of `input`, whose
  /// steps together have given `failure`.
  static std::unique_ptr<History> of(Sandbox &sandbox, const Case &input,
                                     const Outcome &failure,
                                     const Settings &settings);
  virtual ~History() = default;

  virtual Outcome judge(StepRange range) const = 0;
  /// The program after the first `count` steps. Empty if there is none.
  virtual std::string print(unsigned count) const = 0;
  /// If `step` was seen in a dump: the case of that pass alone, on its input.
  virtual std::optional<Case> isolate(unsigned step) const {
    return std::nullopt;
  }

  /// There is at least one.
  std::vector<StepInfo> steps;
  /// Whether there are too many of them to try one by one.
  bool isLong = false;
};

/// What a dump shows of one function. Each of `revisions` but the first, which
/// are of `track`, is the result of a step.
class DumpHistory : public History {
public:
  DumpHistory(Sandbox &sandbox, const Track &track,
              ArrayRef<Revision> revisions, Settings settings);

  Outcome judge(StepRange range) const override;
  std::string print(unsigned count) const override {
    return revisions[count].text;
  }
  std::optional<Case> isolate(unsigned step) const override;

private:
  Sandbox &sandbox;
  const Track &track;
  ArrayRef<Revision> revisions;
  Settings settings;
};

struct WrongStep {
  /// Counted from 0.
  unsigned step = 0;
  /// The outcome of the steps up to and including that one.
  Outcome outcome;
};

/// Finds the first wrong step from number `base`, given that all of those
/// together gave `whole`: a failure, or suspect output.
WrongStep findWrongStep(const History &history, unsigned base,
                        const Outcome &whole);

} // namespace forall

#endif // FORALL_CHECK_HISTORY_H
