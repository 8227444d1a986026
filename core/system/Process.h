// The supervisor of child processes: the one place that starts, times and ends
// them.

#ifndef FORALL_CORE_SYSTEM_PROCESS_H
#define FORALL_CORE_SYSTEM_PROCESS_H

#include "core/system/Channel.h"

#include <array>
#include <chrono>
#include <functional>
#include <vector>

namespace forall {

struct Command {
  /// The path of the program, and then its arguments.
  std::vector<std::string> words;
  /// What become its standard input, output and error.
  std::array<int, 3> streams = {0, 1, 2};
  /// Further variables, each as NAME=VALUE.
  std::vector<std::string> environment;
  /// The largest file that it may write, or 0 for any.
  size_t maxFileSize = 0;
};

struct ExitStatus {
  /// The exit code, or -1 if a signal ended the process.
  int code = -1;
  /// Such as "signal SIGSEGV" or "exit code 3".
  std::string description;
};

/// A child process. It ends with this object, and with the thread that started
/// it, even if that is killed. It ignores SIGINT and SIGTERM, which terminals
/// and batch systems send to every process, so the parent decides what ends.
class Process {
public:
  Process() = default;
  Process(Process &&other) noexcept { *this = std::move(other); }
  Process &operator=(Process &&other) noexcept;
  ~Process() { end(); }

  /// Runs `body` in a copy of this process, which must have only one thread.
  /// This and `spawn` throw `std::system_error` if the system refuses.
  static Process fork(const std::function<void()> &body);
  /// Runs a program in a process group of its own, which ends as a whole: a
  /// compiler does not outlive the script that wraps it.
  static Process spawn(const Command &command);

  /// Whether it was started, and `end` has not been called since.
  explicit operator bool() const { return pid != 0; }

  /// The processor time of the process and of its living descendants.
  double getProcessorSeconds() const;
  void sendSignal(int signal) const;

  /// Gives the process `patience` seconds to end by itself, and then kills it
  /// and all its descendants. One that is already exiting keeps its own status.
  ExitStatus end(double patience = 0);

private:
  int pid = 0;
  /// The kernel kills the group of a spawned program when this is closed.
  Descriptor lifeline;
};

/// Tells when a process has spent too long on one piece of work. It counts
/// processor time, so that a busy machine does not make a hang. A process that
/// sleeps uses none, so the wall clock has a looser limit of its own.
class WorkTimer {
public:
  explicit WorkTimer(const Process &process) : process(process) {}

  /// Starts the next piece of work.
  void restart();
  bool exceeds(double processorLimit, double wallLimit) const;
  /// Whether the process has used no processor time for so long. Ask it often.
  bool hasIdled(double seconds);

private:
  const Process &process;
  double processorStart = 0, processorSeen = 0;
  std::chrono::steady_clock::time_point wallStart =
                                            std::chrono::steady_clock::now(),
                                        lastBusy = wallStart;
};

} // namespace forall

#endif // FORALL_CORE_SYSTEM_PROCESS_H
