// The one way to check a case: in a warm child process that may die.

#ifndef FORALL_CHECK_SANDBOX_H
#define FORALL_CHECK_SANDBOX_H

#include "check/Devices.h"
#include "core/ChildProcess.h"

namespace forall {

/// A time limit for generated and reduced cases, which take milliseconds. A
/// hang is reported only after the user's own limit.
constexpr double kQuickTimeout = 0.3;

class Sandbox {
public:
  /// What the child does for `ask`. It runs with the child's runner.
  using Query = llvm::json::Value (*)(CaseRunner &, const Case &,
                                      const llvm::json::Value &details);

  Sandbox(mlir::MLIRContext &context, CheckOptions options);

  /// Checks `input`. An earlier case may have damaged the child, so a failure
  /// counts only if a fresh child shows it too.
  Outcome check(const Case &input);
  /// The same without that confirmation, for a part of the schedule.
  Outcome probe(const Case &input, StepRange steps = {}, bool withSim = true);
  /// Each of `inputs` as `check` or `probe` would, but faster: they share a
  /// request, or their kernels a module.
  std::vector<Outcome> checkAll(ArrayRef<Case> inputs);
  std::vector<Outcome> probeAll(ArrayRef<Case> inputs);
  /// How many cases are worth giving to those two at once.
  size_t getBatchSize() const {
    return options.target->isExternal() ? 128 : options.executors.cuda ? 32 : 1;
  }
  /// See `CaseRunner::prefetch`. It lasts until the child is restarted.
  void prefetch(ArrayRef<Case> inputs, bool forBlame);
  Outcome compare(const Case &before, const Case &after);

  /// The kernels of the program that was checked last, if it was lowered.
  std::optional<Compiled> compileLast(const Case &input, StringRef executor);
  Compiled compileOriginal(const Case &input, StringRef executor,
                           unsigned firstStep = 0);

  /// Runs `query` in the child. If the child dies, gives nothing, and says why
  /// in `death`.
  std::optional<llvm::json::Value> ask(Query query, const Case &input,
                                       llvm::json::Value details = nullptr,
                                       Outcome *death = nullptr);

  /// Makes the next request use a fresh child.
  void restart();

  mlir::MLIRContext &getContext() const { return context; }
  const CheckOptions &getOptions() const { return options; }

  /// The processor seconds after which the compiler hangs. At first, those of
  /// the options.
  double timeout;
  /// See `Target::poisonFreedMemory`.
  bool poisonFreedMemory = false;

private:
  /// A case that the child has judged, and that waits for the devices.
  struct Staged {
    const Case *input;
    unsigned firstStep;
    Outcome outcome;
    std::map<StringRef, Compiled> kernels;
  };

  std::string serve(StringRef request);
  Staged stage(const Case &input, unsigned firstStep, Outcome outcome);
  Staged stageSteps(const Case &input, StepRange steps, bool withSim);
  void runOnDevice(StringRef executor, llvm::MutableArrayRef<Staged> cases);
  std::vector<Outcome> finish(llvm::MutableArrayRef<Staged> cases);
  /// Adds the outcomes of as many of `inputs` as one request gets through, and
  /// of the next.
  void probeSome(ArrayRef<Case> inputs, std::vector<Outcome> &outcomes);
  std::optional<Compiled> askForJob(const Case &input,
                                    llvm::json::Value request);
  Outcome askForOutcome(Query query, const Case &input,
                        llvm::json::Object details);
  Outcome explainDeath(const ChildProcess::Reply &reply) const;

  mlir::MLIRContext &context;
  CheckOptions options;
  /// Used only in the child.
  CaseRunner runner;
  ChildProcess child;
  Devices devices;
  unsigned numServed = 0;
  /// That of the last request.
  std::string journal;
};

} // namespace forall

#endif // FORALL_CHECK_SANDBOX_H
