// Runs jobs in another process, which a kernel may spoil, hang or kill.

#ifndef FORALL_ORACLES_DEVICE_RUNNER_H
#define FORALL_ORACLES_DEVICE_RUNNER_H

#include "oracles/device/Device.h"

#include <functional>

namespace forall::device {

using Opener = std::function<std::unique_ptr<Device>()>;

/// The other end of a `Runner`: answers on `channel` until that is closed or
/// the device is spoiled.
[[noreturn]] void serve(int channel, const Opener &open);

/// The path of compute-sanitizer, from PATH or the toolkit. Throws if missing.
std::string findSanitizer();

/// The folders in which a CUDA toolkit is looked for.
std::vector<std::string> getToolkitFolders();

/// The process starts at the first use and again whenever it has ended. It
/// never outlives the thread that started it.
class Runner {
public:
  /// Runs `command`, which must `serve` on its standard input.
  Runner(std::vector<std::string> command, double timeout);
  /// Serves in a fork of this process, which must have only one thread. Kernels
  /// run in the fork's own memory, so its death is their fault.
  Runner(Opener open, double timeout);
  Runner(const Runner &) = delete;
  Runner &operator=(const Runner &) = delete;
  ~Runner() { stop(); }

  /// Starts the process, and names its device. Throws if it has none.
  const std::string &getDeviceName();

  /// One result for each of `jobs`, whose kernels share a module.
  std::vector<Result> run(const std::vector<const Job *> &jobs);

  /// What compute-sanitizer says of `job` under `command`, a line for each of
  /// its tools.
  static std::vector<std::string>
  sanitize(const std::string &sanitizer,
           const std::vector<std::string> &command, const Job &job);

private:
  void start();
  /// Gives the process `patience` seconds to end by itself. Says how it ended.
  std::string stop(double patience = 0);
  /// Appends results until the jobs are done or the process has ended.
  void attempt(const std::vector<const Job *> &jobs,
               std::vector<Result> &results);

  std::vector<std::string> command;
  Opener open;
  /// The seconds that the launches of one job may take.
  double timeout;
  int pid = 0, channel = -1;
  std::string deviceName;
};

} // namespace forall::device

#endif // FORALL_ORACLES_DEVICE_RUNNER_H
