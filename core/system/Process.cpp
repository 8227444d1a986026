#include "core/system/Process.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace forall;
using std::chrono::steady_clock;

Process &Process::operator=(Process &&other) noexcept {
  end();
  pid = std::exchange(other.pid, 0);
  lifeline = std::move(other.lifeline);
  return *this;
}

/// An exception must not unwind into the frames that were the parent's.
[[noreturn]] static void
runAsChild(int parent, const std::function<void()> &body) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(1);
  signal(SIGINT, SIG_IGN);
  signal(SIGTERM, SIG_IGN);
  rlimit noCore = {0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  body();
  _exit(0);
}

Process Process::fork(const std::function<void()> &body) {
  int parent = getpid();
  Process child;
  child.pid = checkSystemCall(::fork(), "fork");
  if (child.pid == 0)
    runAsChild(parent, body);
  return child;
}

/// Has the kernel send SIGKILL to this process group once nothing holds the
/// other end of `pipe`. The parent's death closes that end, however it dies.
static void dieWithOtherEnd(int pipe) {
  // The copy is above the standard streams, and stays open in the program.
  int kept = fcntl(pipe, F_DUPFD, 10);
  fcntl(kept, F_SETOWN, -getpid());
  fcntl(kept, F_SETSIG, SIGKILL);
  fcntl(kept, F_SETFL, O_ASYNC);
}

[[noreturn]] static void execute(Command command) {
  for (int number : {0, 1, 2}) {
    dup2(command.streams[number], number);
    fcntl(number, F_SETFD, 0);
  }
  if (rlimit size = {command.maxFileSize, command.maxFileSize}; size.rlim_max)
    setrlimit(RLIMIT_FSIZE, &size);
  for (std::string &variable : command.environment)
    putenv(variable.data());
  std::vector<char *> words;
  words.reserve(command.words.size() + 1);
  for (std::string &word : command.words)
    words.push_back(word.data());
  words.push_back(nullptr);
  execv(words[0], words.data());
  perror("cannot run it");
  _exit(127);
}

Process Process::spawn(const Command &command) {
  int ends[2];
  checkSystemCall(pipe2(ends, O_CLOEXEC), "pipe");
  Descriptor watched(ends[0]), held(ends[1]);
  Process child = fork([&] {
    setpgid(0, 0);
    // Outside the terminal's group, a write to it might stop the program.
    signal(SIGTTOU, SIG_IGN);
    dieWithOtherEnd(watched.get());
    execute(command);
  });
  child.lifeline = std::move(held);
  return child;
}

/// `pid` and its descendants, parents first.
static std::vector<int> listFamily(int pid) {
  std::vector<int> family = {pid};
  for (size_t i = 0; i < family.size(); ++i) {
    std::string name = std::to_string(family[i]);
    std::ifstream children("/proc/" + name + "/task/" + name + "/children");
    for (int child = 0; children >> child;)
      family.push_back(child);
  }
  return family;
}

double Process::getProcessorSeconds() const {
  double seconds = 0;
  for (int member : listFamily(pid)) {
    clockid_t clock = 0;
    timespec time = {};
    if (clock_getcpuclockid(member, &clock) == 0)
      clock_gettime(clock, &time);
    seconds += double(time.tv_sec) + double(time.tv_nsec) * 1e-9;
  }
  return seconds;
}

void Process::sendSignal(int signal) const {
  if (pid)
    kill(pid, signal);
}

ExitStatus Process::end(double patience) {
  if (!pid)
    return {};
  // Until it is reaped, its number cannot go to another process or group.
  auto hasExited = [&] {
    siginfo_t info = {};
    return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
  };
  for (int naps = int(patience * 500); naps > 0 && !hasExited(); --naps)
    usleep(2000);
  // A descendant may have left the group, as `timeout` does.
  for (int member : listFamily(pid))
    kill(member, SIGKILL);
  if (lifeline)
    kill(-pid, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  pid = 0;
  lifeline = Descriptor();
  if (!WIFSIGNALED(status))
    return {WEXITSTATUS(status),
            "exit code " + std::to_string(WEXITSTATUS(status))};
  const char *name = sigabbrev_np(WTERMSIG(status));
  return {-1, std::string("signal SIG") + (name ? name : "RT")};
}

void WorkTimer::restart() {
  processorStart = process.getProcessorSeconds();
  lastBusy = wallStart = steady_clock::now();
}

bool WorkTimer::hasIdled(double seconds) {
  if (double used = process.getProcessorSeconds();
      std::exchange(processorSeen, used) != used)
    lastBusy = steady_clock::now();
  return std::chrono::duration<double>(steady_clock::now() - lastBusy).count() >
         seconds;
}

bool WorkTimer::exceeds(double processorLimit, double wallLimit) const {
  std::chrono::duration<double> wall = steady_clock::now() - wallStart;
  return wall.count() > wallLimit ||
         process.getProcessorSeconds() - processorStart > processorLimit;
}
