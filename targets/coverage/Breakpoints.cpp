#include "targets/coverage/Breakpoints.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <csignal>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <ucontext.h>
#include <unistd.h>

using namespace forall;
using breakpoints::Block;

namespace {
/// In memory, the blocks follow it, and then the log.
struct Table {
  dev_t device;
  ino_t inode;
  uint32_t numBlocks;
  /// The log lists the blocks that no longer wait, by their number.
  std::atomic<uint32_t> numLogged;

  static size_t getSize(size_t count) {
    return sizeof(Table) + count * (sizeof(Block) + sizeof(uint32_t));
  }
  std::span<Block> getBlocks() {
    return {reinterpret_cast<Block *>(this + 1), numBlocks};
  }
  uint32_t *getLog() {
    return reinterpret_cast<uint32_t *>(getBlocks().data() + numBlocks);
  }
};

struct Watcher {
  Table *table = nullptr;
  /// Where the library is in this process, once it is armed.
  uint8_t *base = nullptr;
  Block::State (*judge)() = nullptr;
  bool announces = false;
  uint32_t numLoggedSeen = 0;
  unsigned numFound = 0;
};
} // namespace

constexpr uint8_t kTrap = 0xcc;
static constinit Watcher watcher;

static bool mapTable(int file, size_t size) {
  void *memory =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  watcher.table = memory == MAP_FAILED ? nullptr : static_cast<Table *>(memory);
  return watcher.table != nullptr;
}

int breakpoints::createTable(const char *library,
                             std::span<const Block> blocks) {
  struct stat status = {};
  size_t size = Table::getSize(blocks.size());
  int file = memfd_create("coverage", MFD_CLOEXEC);
  if (file < 0 || stat(library, &status) || ftruncate(file, off_t(size)) ||
      !mapTable(file, size))
    return -1;
  watcher.table->device = status.st_dev;
  watcher.table->inode = status.st_ino;
  watcher.table->numBlocks = blocks.size();
  std::ranges::copy(blocks, watcher.table->getBlocks().begin());
  return file;
}

bool breakpoints::openTable(const char *path) {
  struct stat status = {};
  int file = open(path, O_RDWR | O_CLOEXEC);
  bool isOpen =
      file >= 0 && !fstat(file, &status) && mapTable(file, status.st_size);
  close(file);
  return isOpen;
}

std::span<const Block> breakpoints::getBlocks() {
  return watcher.table ? watcher.table->getBlocks() : std::span<Block>();
}

static void onTrap(int signal, siginfo_t *, void *context) {
  greg_t &next = static_cast<ucontext_t *>(context)->uc_mcontext.gregs[REG_RIP];
  uint64_t offset = next - 1 - reinterpret_cast<uint64_t>(watcher.base);
  std::span<Block> blocks = watcher.table->getBlocks();
  auto block = std::ranges::lower_bound(blocks, offset, {}, &Block::offset);
  if (block == blocks.end() || block->offset != offset) {
    std::signal(signal, SIG_DFL);
    raise(signal);
    return;
  }
  watcher.base[offset] = block->byte;
  --next;
  Block::State old = Block::Waiting, state = watcher.judge();
  if (state == Block::Waiting ||
      !std::atomic_ref(block->state).compare_exchange_strong(old, state))
    return;
  watcher.table->getLog()[watcher.table->numLogged++] = block - blocks.begin();
  if (state == Block::Reached &&
      !(watcher.announces &&
        write(STDERR_FILENO, &breakpoints::kAnnouncement, 1) > 0))
    ++watcher.numFound;
}

/// A new child would otherwise trap on all that its elders have reached.
static void forgetLoggedBlocks() {
  for (Table &table = *watcher.table;
       watcher.numLoggedSeen < table.numLogged;) {
    const Block &block =
        table.getBlocks()[table.getLog()[watcher.numLoggedSeen++]];
    if (block.state != Block::Waiting)
      watcher.base[block.offset] = block.byte;
  }
}

static int findLibrary(dl_phdr_info *module, size_t, void *base) {
  struct stat status = {};
  if (stat(*module->dlpi_name ? module->dlpi_name : "/proc/self/exe",
           &status) ||
      status.st_dev != watcher.table->device ||
      status.st_ino != watcher.table->inode)
    return 0;
  *static_cast<ElfW(Addr) *>(base) = module->dlpi_addr;
  return 1;
}

bool breakpoints::arm(Block::State (*judge)(), bool announces) {
  std::span<const Block> blocks = getBlocks();
  ElfW(Addr) base = 0;
  if (blocks.empty() || watcher.judge || !dl_iterate_phdr(findLibrary, &base))
    return false;
  watcher.base = std::bit_cast<uint8_t *>(base);
  size_t first = blocks.front().offset & -getpagesize();
  if (mprotect(watcher.base + first, blocks.back().offset + 1 - first,
               PROT_READ | PROT_WRITE | PROT_EXEC))
    return false;
  watcher.judge = judge;
  watcher.announces = announces;
  struct sigaction action = {};
  action.sa_sigaction = onTrap;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  sigaction(SIGTRAP, &action, nullptr);
  watcher.numLoggedSeen = watcher.table->numLogged;
  for (const Block &block : blocks)
    if (block.state == Block::Waiting)
      watcher.base[block.offset] = kTrap;
  pthread_atfork(forgetLoggedBlocks, nullptr, nullptr);
  return true;
}

void breakpoints::addFound(unsigned count) { watcher.numFound += count; }

unsigned breakpoints::takeFound() {
  unsigned count = watcher.numFound;
  watcher.numFound = 0;
  return count;
}
