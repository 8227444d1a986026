// The one way to check a case: in a child process, and then on the devices.

#ifndef FORALL_CHECK_SANDBOX_H
#define FORALL_CHECK_SANDBOX_H

#include "check/Devices.h"
#include "check/Supervised.h"

namespace forall {

/// Judges the result of a case's steps, or else `version`, against the case.
struct JudgeCase {
  Case input;
  StepRange range;
  std::optional<Case> version;
  /// The executors to compile the result for, if it is lowered.
  SmallVector<Executor> devices;
  /// Set to compile also a result that fails, and with no wrong conversion.
  bool isCareful = false;
  FORALL_FIELDS(input, range, version, devices, isCareful)

  struct Reply {
    Outcome outcome;
    std::map<Executor, Kernels> kernels;
    FORALL_FIELDS(outcome, kernels)
  };
  Reply serve(CaseRunner &runner) const;
};

/// An earlier case may have damaged the child, so a failure that it reports is
/// only a suspicion. See Confirm.h.
class Sandbox : public Supervised {
public:
  Sandbox(mlir::MLIRContext &context, CheckOptions options)
      : Supervised(context, std::move(options)), devices(getOptions()) {}

  /// Applies the steps in `range`, and judges the result with all executors.
  Outcome probe(const Case &input, const Settings &settings = {},
                StepRange range = {});
  /// The same with the compiler's own tool, in a child that has run nothing
  /// else, and will not.
  Outcome probeAfresh(const Case &input, const Settings &settings = {});
  /// As `probe` of each, but faster: they share a request, a start of the
  /// compiler, or a module of kernels.
  std::vector<Outcome> probeAll(ArrayRef<Case> inputs,
                                const Settings &settings = {});
  Outcome compare(const Case &before, const Case &after,
                  const Settings &settings = {});

  /// `CaseRunner::compileOnly` of each.
  std::vector<Product> compileAll(ArrayRef<Case> inputs,
                                  const Settings &settings);
  /// Beyond how many cases at once that gains little.
  size_t getBatchSize() const {
    return getOptions().target->capabilities.isSlowToStart ? 128 : 32;
  }
  /// See `CaseRunner::prefetch`. It lasts until the child is restarted.
  void prefetch(ArrayRef<Case> inputs, const Settings &settings = {},
                Prefetch extent = Prefetch::Result);
  /// `CaseRunner::findActivePasses` of each.
  std::vector<std::map<std::string, bool>>
  findActivePasses(ArrayRef<Case> inputs, const Settings &settings);

  /// Serves each request, whatever the child dies of, and runs no kernels.
  std::vector<JudgeCase::Reply> judge(ArrayRef<JudgeCase> requests,
                                      const Settings &settings);
  /// The kernels of the program after the first `firstStep` steps.
  Kernels compileOriginal(const Case &input, Executor executor,
                          unsigned firstStep = 0);

private:
  /// `judge`, and then the devices.
  std::vector<Outcome> run(std::vector<JudgeCase> requests,
                           const Settings &settings);
  /// Decides whose fault it is that the kernels of `request` gave `result`.
  /// Gives the ops, if it is their conversion's.
  std::vector<std::string> attribute(Executor executor, JudgeCase request,
                                     const Settings &settings,
                                     device::Result &result);

  Devices devices;
};

} // namespace forall

#endif // FORALL_CHECK_SANDBOX_H
