// The executors that run compiled kernels: `host` and `cuda`.

#ifndef FORALL_CHECK_DEVICES_H
#define FORALL_CHECK_DEVICES_H

#include "check/CaseRunner.h"
#include "oracles/device/GpuPool.h"

namespace forall {

/// Opens the GPUs for `cuda`. Gives null, and says why in `missing`, if there
/// is none to use. One that fails its self-test is an error.
Expected<std::shared_ptr<device::GpuPool>> openGpus(double timeout,
                                                    std::string &missing);

/// A program compiled for an executor, or the reason that it is skipped.
using Compiled = std::variant<device::Job, device::Result>;

/// A `Sandbox::Query` for the program that `runner` judged last, or for the
/// original. It gives null if there is none to run.
llvm::json::Value compileJob(CaseRunner &runner, const Case &input,
                             const llvm::json::Value &request);
llvm::json::Value requestJob(StringRef executor);
llvm::json::Value requestOriginalJob(StringRef executor, unsigned firstStep);
std::optional<Compiled> readJob(const llvm::json::Value &answer);

/// The processes that run kernels. They outlive the child that compiles.
class Devices {
public:
  explicit Devices(const CheckOptions &options);

  /// One result for each of `jobs`, whose kernels share a module.
  std::vector<device::Result> run(StringRef executor,
                                  const std::vector<const device::Job *> &jobs);

  /// Adds what `executor` made of `job` to `outcome`, which is a pass so far.
  void record(Outcome &outcome, StringRef executor,
              const device::Result &result, const device::Job *job) const;

private:
  const CheckOptions &options;
  device::Runner host;
};

} // namespace forall

#endif // FORALL_CHECK_DEVICES_H
