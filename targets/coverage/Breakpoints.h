// Learns which basic blocks of a library run, without rebuilding it. The first
// byte of each block becomes `int3`, until that block has run once.
//
// The agent in an external tool uses this too, so it must not need LLVM.

#ifndef FORALL_TARGETS_COVERAGE_BREAKPOINTS_H
#define FORALL_TARGETS_COVERAGE_BREAKPOINTS_H

#include <cstdint>
#include <span>

namespace forall::breakpoints {

/// Holds the path at which another program can open the table.
constexpr const char *kTableVariable = "FORALL_COVERAGE_TABLE";
/// What a process that announces writes to standard error for each new block.
constexpr char kAnnouncement = '\x01';

struct Block {
  /// Its address in the library, and its first byte.
  uint32_t offset;
  uint8_t byte;
  enum State : uint8_t {
    Waiting,
    Reached,
    /// It ran outside the compiler's work, as the parser does.
    Ignored,
  } state = Waiting;
};

/// Makes the table that all later children share, and gives its descriptor, or
/// -1. `blocks` are sorted.
int createTable(const char *library, std::span<const Block> blocks);
bool openTable(const char *path);
/// Empty if there is no table.
std::span<const Block> getBlocks();

/// Sets the breakpoints in this process, if it has the library. Children that
/// it forks have them too. `judge` says what becomes of a block that runs now.
/// With `Waiting`, only this process forgets it.
bool arm(Block::State (*judge)(), bool announces);

/// Counts blocks that a tool has announced.
void addFound(unsigned count);
/// How many blocks this process was the first to reach, since the last call.
unsigned takeFound();

} // namespace forall::breakpoints

#endif // FORALL_TARGETS_COVERAGE_BREAKPOINTS_H
