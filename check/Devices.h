// The executors that run compiled kernels: `host` and `cuda`.

#ifndef FORALL_CHECK_DEVICES_H
#define FORALL_CHECK_DEVICES_H

#include "check/CaseRunner.h"

namespace forall {

/// Opens the GPUs for `cuda`. Gives null, and says why in `missing`, if there
/// is none to use. One that fails its self-test is an error.
Expected<std::shared_ptr<device::GpuPool>> openGpus(double timeout,
                                                    std::string &missing);

/// A program compiled for an executor, or the reason that it is skipped.
using Compiled = std::variant<device::Job, device::Result>;

/// Compiles the program that was judged last, or the original of a case.
struct CompileKernels {
  Executor executor = Executor::Host;
  /// If set, the original is the program after `firstStep` of its steps.
  std::optional<Case> original;
  unsigned firstStep = 0;
  FORALL_FIELDS(executor, original, firstStep)

  /// Both are empty if the program that was judged last was not lowered.
  struct Reply {
    std::string encodedJob, problem;
    FORALL_FIELDS(encodedJob, problem)
  };
  Reply serve(CaseRunner &runner) const;
};

/// The processes that run kernels. They outlive the child that compiles.
class Devices {
public:
  explicit Devices(const CheckOptions &options);

  /// One result for each of `jobs`, whose kernels are loaded together.
  std::vector<device::Result> run(Executor executor,
                                  const std::vector<const device::Job *> &jobs);

  /// Adds what `executor` made of `job` to `outcome`, which is a pass so far.
  void record(Outcome &outcome, Executor executor, const device::Result &result,
              const device::Job *job) const;

private:
  const CheckOptions &options;
  device::Runner host;
};

} // namespace forall

#endif // FORALL_CHECK_DEVICES_H
