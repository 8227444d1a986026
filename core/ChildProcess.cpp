#include "core/ChildProcess.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Errno.h"

#include <atomic>
#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace forall;
using llvm::sys::RetryAfterSignal;

constexpr size_t kJournalSize = 1 << 20;

struct ChildProcess::LastWords {
  std::atomic<uint64_t> phaseCount;
  char phase[32];
  int numFrames;
  void *frames[64];
  /// Its pages exist only once they are written.
  std::atomic<size_t> journalSize;
  char journal[kJournalSize];

  std::string getJournal() const {
    return {journal, std::min(journalSize.load(), kJournalSize)};
  }
};

/// In a child, its own page.
static ChildProcess::LastWords *ownWords = nullptr;

static bool sendAll(int socket, const void *data, size_t size) {
  for (const char *at = static_cast<const char *>(data); size;) {
    ssize_t sent = RetryAfterSignal(-1, ::send, socket, at, size, MSG_NOSIGNAL);
    if (sent <= 0)
      return false;
    at += sent;
    size -= sent;
  }
  return true;
}

static bool receiveAll(int socket, void *data, size_t size) {
  for (char *at = static_cast<char *>(data); size;) {
    ssize_t got = RetryAfterSignal(-1, ::recv, socket, at, size, 0);
    if (got <= 0)
      return false;
    at += got;
    size -= got;
  }
  return true;
}

static bool sendMessage(int socket, StringRef text) {
  uint64_t size = text.size();
  std::string message(reinterpret_cast<const char *>(&size), sizeof(size));
  message += text;
  return sendAll(socket, message.data(), message.size());
}

static bool receiveMessage(int socket, std::string &text) {
  // A child with a damaged heap may announce any length.
  constexpr uint64_t kLongest = uint64_t(1) << 32;
  uint64_t size = 0;
  if (!receiveAll(socket, &size, sizeof(size)) || size > kLongest)
    return false;
  text.resize(size);
  return receiveAll(socket, text.data(), size);
}

static void recordCrash(int signal) {
  ownWords->numFrames =
      backtrace(ownWords->frames, std::size(ownWords->frames));
  raise(signal);
}

static void installCrashHandler() {
  // The first call of backtrace loads a library, which a handler must not do.
  void *frame = nullptr;
  backtrace(&frame, 1);
  static char stack[1 << 16];
  stack_t alternate = {.ss_sp = stack, .ss_size = sizeof(stack)};
  sigaltstack(&alternate, nullptr);
  struct sigaction action = {};
  action.sa_handler = recordCrash;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  for (int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGTRAP})
    sigaction(signal, &action, nullptr);
  rlimit noCore = {0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
}

/// One request frees what the next one allocates again, so giving that back to
/// the system only costs time. The allocator is otherwise the one that stock
/// tools have, so that a memory error shows in both.
static void keepFreedMemory() {
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
}

/// A forked child has its parent's addresses, so the parent can name them.
/// Only exported C++ functions have a name here.
static std::vector<std::string> nameFrames(ArrayRef<void *> frames) {
  std::vector<std::string> names;
  for (void *frame : frames) {
    Dl_info info;
    llvm::ItaniumPartialDemangler demangler;
    if (!dladdr(frame, &info) || !info.dli_sname ||
        demangler.partialDemangle(info.dli_sname))
      continue;
    char *name = demangler.getFunctionName(nullptr, nullptr);
    if (name)
      names.emplace_back(StringRef(name).take_until(
          [](char c) { return c == '<' || c == '['; }));
    std::free(name);
  }
  return names;
}

std::string forall::describeEnd(int status) {
  if (!WIFSIGNALED(status))
    return strfmt("exit code {0}", WEXITSTATUS(status));
  const char *signal = sigabbrev_np(WTERMSIG(status));
  return strfmt("signal SIG{0}", signal ? signal : "RT");
}

double forall::getProcessorSeconds(int pid) {
  clockid_t clock = 0;
  timespec time = {};
  if (clock_getcpuclockid(pid, &clock) == 0)
    clock_gettime(clock, &time);
  return double(time.tv_sec) + double(time.tv_nsec) * 1e-9;
}

ChildProcess::ChildProcess(Handler handler) : handler(std::move(handler)) {}

ChildProcess::~ChildProcess() { stop(); }

Error ChildProcess::start() {
  void *page = mmap(nullptr, sizeof(LastWords), PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  lastWords = static_cast<LastWords *>(page);
  output = memfd_create("output", MFD_CLOEXEC);
  int ends[2];
  if (output < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  llvm::outs().flush();
  int parent = getpid();
  int forked = fork();
  std::error_code error = llvm::errnoAsErrorCode();
  channel = ends[forked == 0];
  close(ends[forked != 0]);
  if (forked == 0)
    serve(parent);
  if (forked < 0)
    return llvm::errorCodeToError(error);
  pid = forked;
  return Error::success();
}

void ChildProcess::serve(int parent) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(1);
  // Ctrl-C and `timeout` signal the whole group; the parent decides what ends.
  signal(SIGINT, SIG_IGN);
  signal(SIGTERM, SIG_IGN);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  ownWords = lastWords;
  installCrashHandler();
  keepFreedMemory();
  std::string request;
  while (receiveMessage(channel, request)) {
    if (lseek(output, 0, SEEK_CUR) > 0 && ftruncate(output, 0) == 0)
      lseek(output, 0, SEEK_SET);
    enterPhase("");
    if (!sendMessage(channel, handler(request)))
      break;
  }
  _exit(0);
}

void ChildProcess::enterPhase(StringRef phase) {
  if (!ownWords)
    return;
  phase = phase.take_front(sizeof(ownWords->phase) - 1);
  *llvm::copy(phase, ownWords->phase) = 0;
  ++ownWords->phaseCount;
}

bool ChildProcess::addToJournal(StringRef text) {
  if (!ownWords || text.size() > kJournalSize - ownWords->journalSize)
    return false;
  llvm::copy(text, ownWords->journal + ownWords->journalSize);
  ownWords->journalSize += text.size();
  return true;
}

void ChildProcess::send(StringRef request) {
  if (!pid) {
    if (Error error = start()) {
      startError = "a failure to start: " + toString(std::move(error));
      stop();
      return;
    }
  }
  lastWords->journalSize = 0;
  // If the child is gone, `receive` says so.
  sendMessage(channel, request);
}

ChildProcess::Reply
ChildProcess::receive(function_ref<double(StringRef)> limitFor) {
  if (!pid)
    return {.status = Reply::Died, .text = startError};
  // A child that sleeps uses no processor time, so the wall clock has a
  // looser limit of its own.
  constexpr double kWallFactor = 10;
  uint64_t phaseCount = 0;
  double phaseStart = 0;
  Clock::time_point wallStart = Clock::now();
  while (!waitForAny(this, 0.05)) {
    if (!limitFor)
      continue;
    double now = getProcessorSeconds(pid);
    if (uint64_t count = lastWords->phaseCount;
        count != phaseCount || count == 0) {
      phaseCount = count;
      phaseStart = now;
      wallStart = Clock::now();
    }
    double limit = limitFor(lastWords->phase);
    if (now - phaseStart > limit ||
        secondsSince(wallStart) > limit * kWallFactor)
      return collect(Reply::TimedOut);
  }
  Reply reply;
  if (!receiveMessage(channel, reply.text))
    return collect(Reply::Died);
  reply.journal = lastWords->getJournal();
  return reply;
}

ChildProcess::Reply ChildProcess::collect(Reply::Status status) {
  if (status == Reply::TimedOut) {
    // Have it record where it is stuck.
    kill(pid, SIGABRT);
    waitForAny(this, 1);
  }
  // A process that is already exiting keeps its own status.
  kill(pid, SIGKILL);
  int code = 0;
  RetryAfterSignal(-1, waitpid, pid, &code, 0);
  pid = 0;

  Reply reply{status, describeEnd(code), lastWords->phase};
  reply.journal = lastWords->getJournal();
  reply.frames =
      nameFrames(ArrayRef(lastWords->frames).take_front(lastWords->numFrames));
  // A sanitizer's report has its point at the start, and all else at the end.
  std::string printed(1 << 16, 0);
  off_t from =
      std::max<off_t>(lseek(output, 0, SEEK_END) - off_t(printed.size()), 0);
  printed.resize(std::max<ssize_t>(
      pread(output, printed.data(), printed.size(), from), 0));
  size_t report =
      std::min(printed.find("ERROR: "), printed.find("runtime error: "));
  reply.printed =
      (report == std::string::npos
           ? StringRef(printed).take_back(512)
           : StringRef(printed).substr(printed.rfind('\n', report) + 1, 4096))
          .trim();
  stop();
  return reply;
}

void ChildProcess::stop() {
  if (pid) {
    kill(pid, SIGKILL);
    RetryAfterSignal(-1, waitpid, pid, nullptr, 0);
    pid = 0;
  }
  for (int *descriptor : {&channel, &output})
    if (*descriptor >= 0)
      close(std::exchange(*descriptor, -1));
  if (lastWords)
    munmap(std::exchange(lastWords, nullptr), sizeof(LastWords));
}

ChildProcess *ChildProcess::waitForAny(ArrayRef<ChildProcess *> children,
                                       double seconds) {
  SmallVector<pollfd> watched;
  for (ChildProcess *child : children) {
    if (!child->pid)
      return child;
    watched.push_back({child->channel, POLLIN, 0});
  }
  if (poll(watched.data(), watched.size(), int(seconds * 1000)) > 0)
    for (auto [child, entry] : llvm::zip_equal(children, watched))
      if (entry.revents)
        return child;
  return nullptr;
}
