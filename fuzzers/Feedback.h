// What libFuzzer learns from a case that ran in another process.

#ifndef FORALL_FUZZERS_FEEDBACK_H
#define FORALL_FUZZERS_FEEDBACK_H

#include "check/Sandbox.h"
#include "generators/Families.h"

namespace forall {

/// Keeps counters in memory that forked children share. There is one for each
/// edge of instrumented code, and a table of others for what the compiler did.
class Feedback {
public:
  Feedback();

  /// `target`, but counting the patterns that it applies, the ops that it
  /// creates, and how the ops of its output nest and feed each other.
  std::shared_ptr<Target> observe(std::shared_ptr<Target> target);

  /// Counts one more of `event`, or if it `saturates`, only that it happened.
  void count(const Twine &event, bool saturates = false);

  /// Takes the edges from the child of `sandbox`, and counts the diagnostics
  /// and the pairs of features of the case that it has just checked.
  void collect(Sandbox &sandbox, const Generated &made, const Outcome &outcome);

  /// Ends a case.
  void publish(bool toFuzzer);
  size_t countEverHit() const { return llvm::count(everHit, true); }

private:
  /// Copies the child's edge counters to `shared`. Its target is from
  /// `observe`.
  struct HandOverEdges {
    FORALL_FIELDS()
    Done serve(CaseRunner &runner) const;
  };

  /// Where libFuzzer looks: the table, then the edges of each module.
  std::vector<llvm::MutableArrayRef<uint8_t>> regions;
  /// The same, end to end.
  llvm::MutableArrayRef<uint8_t> shared;
  std::vector<bool> everHit;
  /// How many cases have reached a new block of MLIR.
  size_t numPioneers = 0;
};

} // namespace forall

#endif // FORALL_FUZZERS_FEEDBACK_H
