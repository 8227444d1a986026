// The check of one case, inside the calling process.

#ifndef FORALL_CHECK_CASERUNNER_H
#define FORALL_CHECK_CASERUNNER_H

#include "check/CheckOptions.h"
#include "check/References.h"
#include "sources/Parse.h"
#include "targets/Steps.h"

namespace forall {

/// Some of the steps of a case. The program after the first `begin` steps is
/// taken as the original, and the one after the first `end` steps is judged.
struct StepRange {
  unsigned begin = 0;
  unsigned end = kAllSteps;
  FORALL_FIELDS(begin, end)
};

/// What a compiler makes of a case, as far as it takes to tell two results
/// apart.
struct Product {
  /// Empty if the compiler failed, or the case could not be given to it.
  std::string digest;
  bool isTransformed = false;
  /// See `Target::mayGiveUp`.
  bool wasRun = true;
  bool hasFailed = false;
  FORALL_FIELDS(digest, isTransformed, wasRun, hasFailed)
};

/// Holds one original program, and judges other versions of it. The compiler
/// under test may crash or hang in here; `Sandbox` is the safe way in.
class CaseRunner {
public:
  CaseRunner(mlir::MLIRContext &context, const CheckOptions &options)
      : context(context), options(options) {}

  /// Applies the steps and judges the result.
  Outcome check(const Case &input, StepRange range = {});
  Outcome compare(const Case &before, const Case &after);
  /// Applies the steps, and runs nothing.
  Product compileOnly(const Case &input);
  /// Whether the original program alone gets through `sim` unharmed.
  Outcome checkOriginalUnderSim(const Case &input);

  /// Has the target work on all of `inputs` at once, ahead of `check` or, if
  /// `forBlame`, of the questions that `blame` asks.
  void prefetch(ArrayRef<Case> inputs, bool forBlame);

  /// Runs the original program. The rest is of use only after this succeeds.
  std::optional<Outcome> load(const Case &input, unsigned firstStep = 0);
  /// Only reads the case, which is all that `getSteps` needs.
  bool loadSteps(const Case &input) {
    return (loaded && loaded->first == input) || !parse(input);
  }
  /// One run for each entry point, by its name.
  const std::vector<std::pair<std::string, Reference>> &getReferences() const {
    return references.runs;
  }
  const References &getOriginal() const { return references; }

  const Steps &getSteps() const { return *steps; }
  /// The loaded case as text that needs no other file and no search for ARGS.
  std::string printStandalone() const;

  /// The program of the last `check` or `compare` after `lowerToGpu`, or null
  /// if it did not come that far.
  mlir::OwningOpRef<mlir::ModuleOp> cloneLowered() const;
  /// Sets `result` to the original after `lowerToGpu`, or gives the obstacle.
  std::optional<Outcome>
  lowerOriginal(mlir::OwningOpRef<mlir::ModuleOp> &result) const;

  mlir::MLIRContext &getContext() const { return context; }
  const CheckOptions &getOptions() const { return options; }

  /// Leaves out the lowering, where it crashes or its answer is not needed.
  bool skipsSim = false;
  /// Whether a program that is too large to run whole is sampled.
  bool maySample = true;
  /// For the last program of a case. Those at checkpoints get one run.
  Effort effort = Effort::Full;

private:
  static Outcome badInput(const Twine &message) {
    return Outcome::make(Verdict::BadInput, message).at(Stage::Input);
  }
  std::optional<Outcome> parse(const Case &input);
  /// Whether the target can be handed the text of `input` as it is.
  bool targetMayRead(const Case &input) const;
  /// Asks the target to print `input` as it has read it.
  Compilation requestEcho(const Case &input) const;
  /// What the compiler alone shows, where `problem` keeps the original from
  /// running.
  Outcome checkCompilerAlone(const Case &input, StepRange range,
                             Outcome problem);
  /// Makes `version` runnable, with the arguments of `like` if that is given.
  void prepare(mlir::ModuleOp version, mlir::ModuleOp like) const;
  /// Why `version` is not lowered, if it is not.
  std::optional<std::string> findLoweringObstacle(mlir::ModuleOp version) const;
  mlir::OwningOpRef<mlir::ModuleOp>
  parseText(const Case &input, Outcome &problem, bool verifies = true) const;
  Outcome judgeResult(Transformed result, bool isLast);
  Outcome judge(mlir::OwningOpRef<mlir::ModuleOp> version, bool isLast);
  /// What a step asks and does not get, at a size that is tried. May be empty.
  StringRef findBrokenPrecondition(StepRange range);
  /// One run of `version`, on the arguments of the references.
  std::optional<Outcome> interpret(mlir::ModuleOp version) const {
    PassBasis unused;
    return references.compare(version, {options.limits}, unused);
  }
  std::optional<Outcome> lower(mlir::ModuleOp version) const;
  std::optional<Outcome> simulate(mlir::ModuleOp version) const;
  std::optional<Outcome> simulateOriginal() const;
  /// Lowers `version`, and adds what `sim` makes of it to `outcome`.
  void judgeLowered(mlir::OwningOpRef<mlir::ModuleOp> version,
                    Outcome &outcome);

  mlir::MLIRContext &context;
  const CheckOptions &options;
  std::unique_ptr<Steps> steps;
  /// The program that others are compared with: the payload, or `base`, which
  /// is the result of the first few steps.
  mlir::ModuleOp original;
  mlir::OwningOpRef<mlir::ModuleOp> base, lowered;
  /// The original after `makeRunnable`, if that changes it.
  mlir::OwningOpRef<mlir::ModuleOp> runnable;
  mlir::ModuleOp getRunnable() const {
    return runnable ? runnable.get() : original;
  }
  References references;
  /// What was loaded last. Blame asks about one case several times.
  std::optional<std::pair<Case, unsigned>> loaded;
};

} // namespace forall

#endif // FORALL_CHECK_CASERUNNER_H
