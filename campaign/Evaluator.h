// The check of one case, inside the calling process.

#ifndef FORALL_CAMPAIGN_EVALUATOR_H
#define FORALL_CAMPAIGN_EVALUATOR_H

#include "core/Case.h"
#include "oracles/Inputs.h"
#include "targets/Target.h"

namespace forall {

/// The ways to execute a transformed program. Each runs where it applies.
struct Executors {
  bool interp = true;
  bool sim = true;

  bool host = false;
  bool cuda = false;
  /// Whether "auto" chose them, and the user did not.
  bool isAuto = true;

  /// Reads a comma list, or "auto", which leaves `cuda` for the caller to add.
  static Expected<Executors> parse(StringRef list);
  /// The names of those that run a lowered program, and compiled kernels.
  SmallVector<StringRef> getLowered() const;
  SmallVector<StringRef> getDevices() const;
};

struct CheckOptions {
  Executors executors;
  std::shared_ptr<Target> target = getLinkedTarget();
  Limits limits;
  /// The processor seconds after which the compiler under test hangs.
  double timeout = 10;
  /// A schedule, or a pass pipeline, to use in place of each case's own.
  std::optional<Case> script;
  std::string pipeline;
  /// The name of the device that `cuda` uses.
  std::string gpu;
  /// The path of compute-sanitizer, to ask about each failure under `cuda`.
  std::string sanitizer;
};

/// A part of a schedule. The program after the first `begin` steps is taken as
/// the original, and the one after the first `end` steps is judged.
struct StepRange {
  unsigned begin = 0;
  unsigned end = UINT_MAX;
};

/// Parses and verifies `input`, or gives the `bad-input` outcome in `problem`.
mlir::OwningOpRef<mlir::ModuleOp>
parseCase(mlir::MLIRContext &context, const Case &input, Outcome &problem);

/// The text of `op` as people read it, without locations.
std::string printIR(mlir::Operation *op);

/// Holds one original program, and judges other versions of it. The compiler
/// under test may crash or hang in here; `Checker` is the safe way in.
class Evaluator {
public:
  Evaluator(mlir::MLIRContext &context, const CheckOptions &options)
      : context(context), options(options) {}

  /// Applies the schedule and judges the result.
  Outcome check(const Case &input, StepRange steps = {});
  Outcome compare(const Case &before, const Case &after);
  /// Whether the original program alone gets through `sim` unharmed.
  Outcome checkOriginalUnderSim(const Case &input);

  /// Has an external target work on all of `inputs` at once, ahead of `check`
  /// or, if `forBlame`, of the questions that `blame` asks.
  void prefetch(ArrayRef<Case> inputs, bool forBlame);
  /// Gives `module` to the compiler under test.
  Transformed apply(mlir::OwningOpRef<mlir::ModuleOp> module) const;

  /// Runs the original program. The rest is of use only after this succeeds.
  std::optional<Outcome> load(const Case &input, unsigned firstStep = 0);
  /// One run for each entry point, by its name.
  const std::vector<std::pair<std::string, Reference>> &getReferences() const {
    return references;
  }
  /// A copy of the case's module, with its schedule cut after `count` steps.
  mlir::OwningOpRef<mlir::ModuleOp> cloneUpTo(unsigned count) const;

  /// The function of `version` that stands for the entry point `name`, if it
  /// takes the same arguments.
  mlir::func::FuncOp findCounterpart(mlir::ModuleOp version,
                                     StringRef name) const;
  /// The program of the last `check` or `compare` after `lowerToGpu`, or null
  /// if it did not come that far.
  mlir::OwningOpRef<mlir::ModuleOp> cloneLowered() const;
  /// Sets `result` to the original after `lowerToGpu`, or gives the obstacle.
  std::optional<Outcome>
  lowerOriginal(mlir::OwningOpRef<mlir::ModuleOp> &result) const;

  const CheckOptions &getOptions() const { return options; }

  /// Leaves out the lowering, where it crashes or its answer is not needed.
  bool skipsSim = false;

private:
  std::optional<Outcome> parse(const Case &input);
  std::optional<Outcome> runOriginal(const Directives &directives);
  Outcome checkUpTo(unsigned count, bool isLast);
  Outcome judge(mlir::OwningOpRef<mlir::ModuleOp> version, bool withSim);
  std::optional<Outcome> interpret(mlir::ModuleOp version) const;
  std::optional<Outcome> lower(mlir::ModuleOp version) const;
  std::optional<Outcome> simulate(mlir::ModuleOp version) const;
  std::optional<Outcome> simulateOriginal() const;
  /// Lowers `version`, and adds what `sim` makes of it to `outcome`.
  void judgeLowered(mlir::OwningOpRef<mlir::ModuleOp> version,
                    Outcome &outcome);

  mlir::MLIRContext &context;
  const CheckOptions &options;
  /// The whole case, and the payload that is the original.
  mlir::OwningOpRef<mlir::ModuleOp> module, original, lowered;
  std::vector<std::pair<std::string, Reference>> references;
  /// What was loaded last. Blame asks about one case several times.
  std::optional<std::tuple<std::string, std::string, unsigned>> loaded;
};

} // namespace forall

#endif // FORALL_CAMPAIGN_EVALUATOR_H
