// A message is its length, a letter for its kind, and its text.

#include "oracles/device/Runner.h"

#include "oracles/device/Codec.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <poll.h>
#include <sstream>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

using namespace forall::device;

/// Opening a device, or compiling a module, gets this many times a job's limit.
constexpr double kPatienceFactor = 30;

namespace {
struct Message {
  enum Kind : char {
    /// To the server: jobs. From it: the device's name, or why it has none.
    Jobs = 'J',
    Ready = 'R',
    Unable = 'U',
    /// For each job in turn: its code is loaded, and then its result.
    Started = 'S',
    Finished = 'F',
    /// Not sent.
    Closed = 'C',
    Late = 'L',
  };
  Kind kind;
  std::string text;
};
} // namespace

static void sendMessage(int channel, Message::Kind kind,
                        const std::string &text = "") {
  uint64_t size = text.size() + 1;
  std::string bytes(reinterpret_cast<const char *>(&size), sizeof(size));
  bytes.append(1, kind).append(text);
  // If the other end is gone, the next receive says so.
  for (ssize_t at = 0, sent = 0; size_t(at) < bytes.size(); at += sent)
    if ((sent = TEMP_FAILURE_RETRY(
             send(channel, &bytes[at], bytes.size() - at, MSG_NOSIGNAL))) <= 0)
      return;
}

/// Waits without end if `seconds` is negative.
static Message receiveMessage(int channel, double seconds) {
  pollfd watched = {channel, POLLIN, 0};
  int limit = int(std::min<double>(seconds * 1000, INT32_MAX));
  if (TEMP_FAILURE_RETRY(poll(&watched, 1, limit)) == 0)
    return {Message::Late};
  auto fill = [&](char *data, size_t size) {
    for (ssize_t got = 0; size; data += got, size -= got)
      if ((got = TEMP_FAILURE_RETRY(recv(channel, data, size, 0))) <= 0)
        return false;
    return true;
  };
  uint64_t size = 0;
  if (!fill(reinterpret_cast<char *>(&size), sizeof(size)) || size == 0 ||
      size > UINT32_MAX)
    return {Message::Closed};
  std::string bytes(size, 0);
  if (!fill(bytes.data(), size))
    return {Message::Closed};
  return {Message::Kind(bytes[0]), bytes.substr(1)};
}

/// Answers for each of `jobs`. False if the device is spoiled.
static bool serveJobs(int channel, Device &device,
                      const std::vector<Job> &jobs) {
  std::vector<const Job *> fitting;
  for (const Job &job : jobs)
    if (!findExcess(job, device.capacity))
      fitting.push_back(&job);
  // If the module is refused, loading each job alone shows whose fault it is.
  bool shareModule = fitting.size() > 1 && !device.load(fitting);
  size_t index = 0;
  for (const Job &job : jobs) {
    std::optional<Result> result = findExcess(job, device.capacity);
    try {
      if (!result && !shareModule)
        if (std::optional<std::string> refusal = device.load({&job}))
          result = {"error", "the kernels cannot be loaded: " + *refusal};
      sendMessage(channel, Message::Started);
      if (!result)
        result = runTrial(device, shareModule ? index++ : 0, job);
    } catch (const std::runtime_error &error) {
      result = {.verdict = "error", .message = error.what(), .spoils = true};
    }
    sendMessage(channel, Message::Finished, encode(*result));
    if (result->spoils)
      return false;
  }
  return true;
}

void forall::device::serve(int channel, const Opener &open) {
  // Ctrl-C goes to the whole group; the parent decides what ends.
  signal(SIGINT, SIG_IGN);
  signal(SIGTERM, SIG_IGN);
  rlimit noCore = {0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  std::unique_ptr<Device> device;
  try {
    device = open();
    sendMessage(channel, Message::Ready, device->name);
    Message request = receiveMessage(channel, -1);
    while (request.kind == Message::Jobs &&
           serveJobs(channel, *device, decode<std::vector<Job>>(request.text)))
      request = receiveMessage(channel, -1);
  } catch (const std::exception &error) {
    sendMessage(channel, Message::Unable, error.what());
  }
  _exit(0);
}

Runner::Runner(std::vector<std::string> command, double timeout)
    : command(std::move(command)), timeout(timeout) {}

Runner::Runner(Opener open, double timeout)
    : open(std::move(open)), timeout(timeout) {}

void Runner::start() {
  std::vector<char *> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string &word : command)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  int ends[2], parent = getpid();
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    throw std::system_error(errno, std::generic_category(), "socketpair");
  int forked = fork(), error = errno;
  if (forked == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
      _exit(1);
    close(ends[0]);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (open)
      serve(ends[1], open);
    dup2(ends[1], STDIN_FILENO);
    fcntl(STDIN_FILENO, F_SETFD, 0);
    execv(arguments[0], arguments.data());
    _exit(127);
  }
  close(ends[1]);
  if (forked < 0) {
    close(ends[0]);
    throw std::system_error(error, std::generic_category(), "fork");
  }
  pid = forked;
  channel = ends[0];
  Message hello =
      receiveMessage(channel, std::max(timeout * kPatienceFactor, 60.0));
  if (hello.kind == Message::Ready) {
    deviceName = hello.text;
    return;
  }
  std::string end = stop(hello.kind == Message::Closed);
  throw std::runtime_error(hello.kind == Message::Unable ? hello.text
                           : hello.kind == Message::Late
                               ? "the device does not answer"
                               : (open ? "a fork" : command.front()) +
                                     " ends at once with " + end);
}

std::string Runner::stop(double patience) {
  if (!pid)
    return "";
  shutdown(channel, SHUT_RDWR);
  close(std::exchange(channel, -1));
  int status = 0, ended = 0;
  for (int naps = int(patience * 500);
       naps > 0 && !(ended = waitpid(pid, &status, WNOHANG)); --naps)
    usleep(2000);
  if (!ended) {
    kill(pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  }
  pid = 0;
  const char *name = WIFSIGNALED(status) ? sigabbrev_np(WTERMSIG(status)) : "";
  return WIFSIGNALED(status)
             ? std::string("signal SIG") + (name ? name : "RT")
             : "exit code " + std::to_string(WEXITSTATUS(status));
}

const std::string &Runner::getDeviceName() {
  if (!pid)
    start();
  return deviceName;
}

void Runner::attempt(const std::vector<const Job *> &jobs,
                     std::vector<Result> &results) {
  bool isFresh = !pid;
  getDeviceName();
  std::vector<Job> copies;
  copies.reserve(jobs.size());
  for (const Job *job : jobs)
    copies.push_back(*job);
  sendMessage(channel, Message::Jobs, encode(copies));
  for (size_t i = 0; i < jobs.size(); ++i) {
    Message message = receiveMessage(channel, timeout * kPatienceFactor);
    bool hasStarted = message.kind == Message::Started;
    if (hasStarted)
      message = receiveMessage(channel, timeout);
    if (message.kind == Message::Finished) {
      const Result &result = results.emplace_back(decode<Result>(message.text));
      if (result.spoils || (open && result.isFailure())) {
        stop();
        return;
      }
      continue;
    }

    // A death or a hang counts only for a job alone in a fresh process.
    std::string end = stop(message.kind == Message::Closed);
    std::ostringstream limit;
    limit << timeout;
    if (!isFresh || jobs.size() > 1)
      attempt({jobs[i]}, results);
    else if (message.kind == Message::Unable)
      results.push_back({"error", message.text});
    else if (message.kind == Message::Late && hasStarted)
      results.push_back({"hang", "the kernels ran for more than " +
                                     limit.str() + " s; see --timeout"});
    else if (message.kind == Message::Late)
      results.push_back({"error", "compiling the kernels does not finish"});
    else if (open && hasStarted &&
             (end == "signal SIGSEGV" || end == "signal SIGBUS"))
      results.push_back({"undefined", "a kernel faults: " + end});
    else
      results.push_back({"error", "the worker ended with " + end});
    return;
  }
}

std::vector<Result> Runner::run(const std::vector<const Job *> &jobs) {
  std::vector<Result> results;
  // Each restart compiles the remaining jobs again, so go on in smaller steps
  // where that is frequent.
  for (size_t step = jobs.size(); results.size() < jobs.size();) {
    size_t done = results.size(), count = std::min(step, jobs.size() - done);
    auto first = jobs.begin() + ptrdiff_t(done);
    attempt({first, first + ptrdiff_t(count)}, results);
    step = 2 * (results.size() - done);
  }
  return results;
}

std::vector<std::string>
Runner::sanitize(const std::string &sanitizer,
                 const std::vector<std::string> &command, const Job &job) {
  constexpr double kTimeout = 60;
  std::vector<std::string> opinions;
  for (std::string tool : {"memcheck", "racecheck", "synccheck"}) {
    std::string log =
        std::filesystem::temp_directory_path() / "forall-sanitizer-XXXXXX";
    int file = mkostemp(log.data(), O_CLOEXEC);
    if (file < 0)
      throw std::system_error(errno, std::generic_category(), log);
    close(file);
    std::vector<std::string> words = {sanitizer, "--tool", tool, "--log-file",
                                      log};
    words.insert(words.end(), command.begin(), command.end());
    Runner runner(words, kTimeout);
    std::string opinion = "no verdict";
    try {
      runner.getDeviceName();
      sendMessage(runner.channel, Message::Jobs, encode(std::vector{job}));
      while (receiveMessage(runner.channel, kTimeout).kind == Message::Started)
        ;
    } catch (const std::runtime_error &error) {
      opinion = error.what();
    }
    // It writes its summary once the worker has ended.
    runner.stop(kTimeout);
    std::ifstream lines(log);
    for (std::string line; std::getline(lines, line);)
      if (size_t at = line.find("SUMMARY: "); at != std::string::npos)
        opinion = line.substr(at + std::strlen("SUMMARY: "));
    std::filesystem::remove(log);
    opinions.push_back("compute-sanitizer " + tool + ": " + opinion);
  }
  return opinions;
}

std::vector<std::string> forall::device::getToolkitFolders() {
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"})
    if (const char *folder = std::getenv(variable); folder && *folder)
      return {folder};
  return {"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"};
}

std::string forall::device::findSanitizer() {
  const char *variable = std::getenv("PATH");
  std::string search = variable ? variable : "";
  for (const std::string &toolkit : getToolkitFolders())
    search += ":" + toolkit + "/bin";
  std::istringstream folders(search);
  for (std::string folder; std::getline(folders, folder, ':');)
    if (std::string path = folder + "/compute-sanitizer";
        access(path.c_str(), X_OK) == 0)
      return path;
  throw std::runtime_error(
      "compute-sanitizer is not on PATH or in the CUDA toolkit");
}
