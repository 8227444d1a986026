// Decides whether one program does what another does. It does not know where
// either came from.

#ifndef FORALL_CHECK_JUDGE_H
#define FORALL_CHECK_JUDGE_H

#include "check/CheckOptions.h"
#include "check/References.h"
#include "oracles/trials/entry/Scalable.h"

namespace forall {

/// How hard a difference is looked for.
struct Budget {
  Effort effort = Effort::OneRun;
  /// See `RefinementOptions`.
  uint64_t seed = 0;
  mlir::ModuleOp baseline;
  /// Whether `interp` runs, and no other executor, whatever the options say.
  bool onlyInterprets = false;
  /// Whether the executors that need a lowering are skipped.
  bool skipsLowering = false;
  /// Whether the compiler has seen the contents of constants that are elided.
  bool hidesConstants = false;
  bool triesExtremes = true;
};

struct Judgement {
  Outcome outcome;
  /// The judged program after `lowerToGpu`, if it came that far.
  mlir::OwningOpRef<mlir::ModuleOp> lowered;
};

class Judge {
public:
  /// `original` has to outlive it.
  Judge(mlir::ModuleOp original, const CheckOptions &options,
        int64_t vectorScale = kVectorScales[0]);

  /// Gives the obstacle, if the original cannot serve as a reference. The rest
  /// is of use only after this has succeeded.
  std::optional<Outcome> runOriginal(const Directives &directives,
                                     const SearchOptions &search) {
    this->directives = directives;
    return references.run(getRunnable(), directives, search);
  }

  Judgement compare(mlir::OwningOpRef<mlir::ModuleOp> version,
                    const Budget &budget) const;

  /// The original after `lowerToGpu`, or else the obstacle.
  Judgement lowerOriginal() const;
  /// What keeps the original from passing under `sim`, if anything does.
  std::optional<Outcome> simulateOriginal() const;

  mlir::ModuleOp getOriginal() const { return original; }
  const References &getReferences() const { return references; }

private:
  mlir::ModuleOp getRunnable() const {
    return runnable ? runnable.get() : original;
  }
  /// Makes `version` runnable, with the arguments of `like` if that is given.
  void prepare(mlir::ModuleOp version, mlir::ModuleOp like) const;
  Outcome interpret(mlir::ModuleOp version, const Budget &budget) const;
  /// Adds to the pass `outcome` what the other values of `vscale` show.
  void tryVectorScales(mlir::ModuleOp version, const Budget &budget,
                       Outcome &outcome) const;
  /// By its definition, a swizzle hint may do nothing. Gives a pass if
  /// `version` is right in that case, and bad input if the original is then
  /// undefined.
  std::optional<Outcome> tryIgnoringHints(mlir::ModuleOp version,
                                          const Budget &budget) const;
  /// Lowers `version` in place, or gives the obstacle.
  std::optional<Outcome> lower(mlir::ModuleOp version) const;
  std::optional<Outcome> simulate(mlir::ModuleOp version) const;
  /// Lowers `version`, and adds what `sim` makes of it to `judgement`.
  void judgeLowered(mlir::OwningOpRef<mlir::ModuleOp> version,
                    const Budget &budget, Judgement &judgement) const;

  const CheckOptions &options;
  mlir::ModuleOp original;
  /// The original after `makeRunnable`, if that changes it.
  mlir::OwningOpRef<mlir::ModuleOp> runnable;
  References references;
  Directives directives;
  int64_t vectorScale;
};

} // namespace forall

#endif // FORALL_CHECK_JUDGE_H
