// Shrinks a case while it keeps failing in the same way.

#ifndef FORALL_TRIAGE_REDUCER_H
#define FORALL_TRIAGE_REDUCER_H

#include "generators/Families.h"
#include "triage/Blame.h"

#include "llvm/ADT/DenseSet.h"

#include <deque>

namespace forall {

/// A smaller case is kept if it has the same verdict, the same kind of step is
/// to blame with the same symptom, and it has no new trait and no new warning.
/// So the original program stays defined, and the case does not drift to
/// another bug.
class Reducer {
public:
  /// `failure` is the last that `blame` gave for `input`, whose own verdict is
  /// in `outcome`. `budget` counts candidates, so the result does not depend on
  /// the speed of the machine. Unless `keepsVerdict`, only the verdict after
  /// the blamed step is kept, so that a second bug in a later step can go.
  Reducer(Sandbox &sandbox, Settings settings, Case input, Outcome outcome,
          Failure failure, IsKnown isKnown, unsigned budget, bool keepsVerdict);

  /// Lowers the choices from which the case was generated.
  void shrinkChoices(const Generated &origin);
  /// Shrinks the IR itself, and the pipeline if there is one.
  void shrinkCase();

  /// Those traits of `failure` that have been taken out, and without which the
  /// step was right.
  std::vector<std::string> findNeededTraits();

  /// The smallest case so far, its verdict, and its failure.
  Case best;
  Outcome outcome;
  Failure failure;
  /// If set, a further condition that a smaller case has to meet.
  std::function<bool(const Case &)> mustHold;
  /// A limit besides the budget, for a run that has to end on time.
  double seconds = INFINITY;

private:
  Settings getSettingsToRepeat() const;
  bool keep(Case candidate);
  /// Tries `best` with `value` as its `field`.
  template <typename T>
  bool keepWith(T Case::*field, const T &value) {
    Case candidate = best;
    candidate.*field = value;
    return keep(std::move(candidate));
  }
  /// Brings `best` into the form in which it can be edited and judged.
  void prepare();
  /// Has a case that was only compiled run, if it can. It then has to stay
  /// defined.
  bool startRunning();
  bool lowerNumbers();
  bool dropFlags();
  /// Leaves only the blamed step, as a plain pass if it is one.
  bool isolateStep();

  Sandbox &sandbox;
  Settings settings;
  Effort mostEffort = Effort::Full;
  IsKnown isKnown;
  unsigned budget;
  bool keepsVerdict;
  llvm::DenseSet<uint64_t> tried;
  /// The latest candidates that did not fail.
  std::deque<Case> spared;
  Clock::time_point start = Clock::now();
};

} // namespace forall

#endif // FORALL_TRIAGE_REDUCER_H
