#include "core/ChildProcess.h"

#include "core/Wire.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <atomic>
#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace forall;

constexpr size_t kJournalSize = 1 << 20;

struct ChildProcess::LastWords {
  std::atomic<uint64_t> stageCount;
  std::atomic<Stage> stage;
  int numFrames;
  void *frames[64];
  /// Its pages exist only once they are written.
  std::atomic<size_t> journalSize;
  char journal[kJournalSize];

  /// The child may have written anything here.
  Stage getStage() const { return std::min(stage.load(), Stage::Last); }

  std::vector<std::string> getJournal() const {
    llvm::msgpack::Reader in(
        StringRef(journal, std::min(journalSize.load(), kJournalSize)));
    std::vector<std::string> entries;
    for (std::string entry; wire::read(in, entry);)
      entries.push_back(entry);
    return entries;
  }
};

/// In a child, its own page.
static ChildProcess::LastWords *ownWords = nullptr;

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
  for (int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL})
    sigaction(signal, &action, nullptr);
  // Coverage may have a handler for its breakpoints.
  struct sigaction old = {};
  if (sigaction(SIGTRAP, nullptr, &old) == 0 && old.sa_handler == SIG_DFL)
    sigaction(SIGTRAP, &action, nullptr);
}

/// One request frees what the next one allocates again, so giving that back to
/// the system only costs time. The allocator is otherwise the one that stock
/// tools have, so that a memory error shows in both.
static void keepFreedMemory() {
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
}

std::string forall::demangleFunction(const char *symbol) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(symbol))
    return "";
  std::unique_ptr<char, decltype(&std::free)> whole(
      demangler.getFunctionName(nullptr, nullptr), std::free);
  std::string name =
      replaced(whole ? whole.get() : "", "(anonymous namespace)::", "");
  return name.substr(0, name.find_first_of("<[("));
}

/// Only exported functions have a name here.
static std::vector<std::string> nameFrames(ArrayRef<void *> frames) {
  std::vector<std::string> names;
  for (void *frame : frames)
    if (Dl_info info; dladdr(frame, &info) && info.dli_sname)
      if (std::string name = demangleFunction(info.dli_sname); !name.empty())
        names.push_back(std::move(name));
  return names;
}

ChildProcess::ChildProcess(Handler handler) : handler(std::move(handler)) {}

ChildProcess::~ChildProcess() { stop(); }

void ChildProcess::start() {
  void *page = mmap(nullptr, sizeof(LastWords), PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  checkSystemCall(page == MAP_FAILED ? -1 : 0, "mmap");
  lastWords = static_cast<LastWords *>(page);
  output = Descriptor(
      checkSystemCall(memfd_create("output", MFD_CLOEXEC), "memfd_create"));
  Channel theirs;
  std::tie(channel, theirs) = Channel::makePair();
  llvm::outs().flush();
  process = Process::fork([&] {
    channel = std::move(theirs);
    serve();
  });
}

void ChildProcess::serve() {
  dup2(output.get(), STDOUT_FILENO);
  dup2(output.get(), STDERR_FILENO);
  ownWords = lastWords;
  installCrashHandler();
  keepFreedMemory();
  while (std::optional<std::string> request = channel.receive()) {
    if (lseek(output.get(), 0, SEEK_CUR) > 0 && ftruncate(output.get(), 0) == 0)
      lseek(output.get(), 0, SEEK_SET);
    enterStage(Stage::None);
    if (!channel.send(handler(*request)))
      break;
  }
}

void ChildProcess::enterStage(Stage stage) {
  if (!ownWords)
    return;
  ownWords->stage = stage;
  ++ownWords->stageCount;
}

Stage ChildProcess::getOwnStage() {
  return ownWords ? ownWords->getStage() : Stage::None;
}

bool ChildProcess::addToJournal(StringRef entry) {
  std::string text = toWire(entry.str());
  if (!ownWords || text.size() > kJournalSize - ownWords->journalSize)
    return false;
  llvm::copy(text, ownWords->journal + ownWords->journalSize);
  ownWords->journalSize += text.size();
  return true;
}

void ChildProcess::send(StringRef request) {
  try {
    if (!process)
      start();
  } catch (const std::system_error &error) {
    startError = "a failure to start: " + std::string(error.what());
    return stop();
  }
  lastWords->journalSize = 0;
  // If the child is gone, `receive` says so.
  channel.send(request);
}

ChildProcess::Reply
ChildProcess::receive(function_ref<double(Stage)> limitFor) {
  if (!process)
    return {.status = Reply::Died, .text = startError};
  constexpr double kWallFactor = 10;
  WorkTimer timer(process);
  for (uint64_t stageCount = 0; !channel.waitForInput(0.02);) {
    if (!limitFor)
      continue;
    uint64_t count = lastWords->stageCount;
    if (std::exchange(stageCount, count) != count || count == 0)
      timer.restart();
    if (double limit = limitFor(lastWords->getStage());
        timer.exceeds(limit, limit * kWallFactor))
      return collect(Reply::TimedOut);
  }
  std::optional<std::string> answer = channel.receive();
  if (!answer)
    return collect(Reply::Died);
  return {.text = std::move(*answer), .journal = lastWords->getJournal()};
}

ChildProcess::Reply ChildProcess::collect(Reply::Status status) {
  if (status == Reply::TimedOut) {
    // Have it record where it is stuck.
    process.sendSignal(SIGABRT);
    channel.waitForInput(1);
  }
  Reply reply{status, process.end().description, lastWords->getStage()};
  reply.journal = lastWords->getJournal();
  reply.stack = ArrayRef(lastWords->frames).take_front(lastWords->numFrames);
  reply.frames = nameFrames(reply.stack);
  // A sanitizer's report has its point at the start, and all else at the end.
  std::string printed(1 << 16, 0);
  off_t from = std::max<off_t>(
      lseek(output.get(), 0, SEEK_END) - off_t(printed.size()), 0);
  printed.resize(std::max<ssize_t>(
      pread(output.get(), printed.data(), printed.size(), from), 0));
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
  process.end();
  channel = Channel();
  output = Descriptor();
  if (lastWords)
    munmap(std::exchange(lastWords, nullptr), sizeof(LastWords));
}

ChildProcess *ChildProcess::waitForAny(ArrayRef<ChildProcess *> children,
                                       double seconds) {
  std::optional<size_t> ready = waitForAnyInput(
      llvm::map_to_vector(
          children, [](ChildProcess *child) { return child->channel.get(); }),
      seconds);
  return ready ? children[*ready] : nullptr;
}
