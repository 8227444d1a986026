// The order between workers, and the origin of every undefined value.

#ifndef FORALL_ORACLES_INTERPRETER_STRANDS_H
#define FORALL_ORACLES_INTERPRETER_STRANDS_H

#include "compiler/Loops.h"
#include "core/Outcome.h"
#include "core/Tensor.h"

namespace forall {

/// Names a strand: what one worker does between two barriers. Strand 0 is the
/// host's, which is ordered with everything.
using StrandId = uint32_t;

/// Marks a scalar that stands for more than one number; see Domain.h. It is
/// below every real poison, so an op that takes the larger of two lets that
/// win.
constexpr PoisonId kAbstract = 1;

struct Strand {
  /// The strand that started this worker's team.
  StrandId parent = 0;
  /// Shared by the strands of one team between the same two barriers that order
  /// workgroup memory.
  uint32_t epoch = 0;
  /// The same for the barriers that order global memory.
  uint32_t globalEpoch = 0;
  /// The worker's place in its team.
  uint32_t place = 0;
  uint32_t depth = 0;
  /// What diagnostics call the worker. They skip it if `index` is negative.
  int32_t index = -1;
  Level level = Level::Unmapped;
};

/// A read or a write.
struct Access {
  StrandId strand = 0;
  mlir::Operation *op = nullptr;
};

/// Two accesses to one cell, with no order between them. If `otherWrite` has no
/// op, both are parallel iterations of the structured op of `access`.
struct Conflict {
  Access access;
  bool isWrite;
  Access otherWrite;
  /// The cell, such as "workgroup buffer" and [2, 0].
  StringRef buffer;
  Shape element;
};

class Strands {
public:
  StrandId addStrand(Strand strand);
  uint32_t addEpoch() { return ++numEpochs; }

  /// Two strands are concurrent if they descend from different workers of one
  /// team, with no barrier of that team in between. This depends on the
  /// program alone, not on the order in which the workers were run.
  bool areConcurrent(StrandId lhs, StrandId rhs, bool inWorkgroupMemory) const {
    if (!lhs || !rhs || lhs == rhs)
      return false;
    while (strands[lhs].depth > strands[rhs].depth)
      lhs = strands[lhs].parent;
    while (strands[rhs].depth > strands[lhs].depth)
      rhs = strands[rhs].parent;
    for (; lhs != rhs; lhs = strands[lhs].parent, rhs = strands[rhs].parent)
      if ((inWorkgroupMemory
               ? strands[lhs].epoch == strands[rhs].epoch
               : strands[lhs].globalEpoch == strands[rhs].globalEpoch) &&
          strands[lhs].place != strands[rhs].place)
        return true;
    return false;
  }

  /// The strand of the outermost team that `strand` is within.
  const Strand &getOutermost(StrandId strand) const {
    while (strands[strand].parent)
      strand = strands[strand].parent;
    return strands[strand];
  }

  /// Such as "thread 3 of block 1". Empty for the host.
  std::string describe(StrandId strand) const;

  /// Poison that `op` gave, where `what` is such as "an uninitialized value".
  PoisonId addUndefined(mlir::Operation *op, llvm::StringLiteral what,
                        FaultKind kind);
  /// The id of a race is above that of any undefined value, so the larger of
  /// two poisons is the one to report.
  PoisonId addRace(Conflict conflict);
  static bool isRace(PoisonId poison) { return poison & kRaceBit; }

  /// Whether `poison` is of a race between two copies that IREE has marked for
  /// a later pass to deal out among the threads. Until then each thread makes
  /// all of such a copy, so the race may be gone afterwards.
  bool mayBeResolved(PoisonId poison) const;

  /// The op that gave `poison`, which is not that of a race.
  mlir::Operation *getOrigin(PoisonId poison) const {
    return undefined[poison - kAbstract - 1].op;
  }
  size_t getNumStrands() const { return numStrands; }

  /// The verdict for observing `poison`, and where it came from.
  Outcome explain(PoisonId poison) const;

  /// Forgets the poison and numbers the strands anew. A repeated run makes the
  /// same strands, so those of the first run stay known in advance.
  void rewind();

private:
  static constexpr PoisonId kRaceBit = PoisonId(1) << 31;

  std::vector<Strand> strands = {Strand()};
  StrandId numStrands = 1;
  uint32_t numEpochs = 0;
  struct Origin {
    mlir::Operation *op;
    StringRef what;
    FaultKind kind;
  };
  std::vector<Origin> undefined;
  llvm::DenseMap<std::pair<mlir::Operation *, const char *>, PoisonId>
      undefinedIds;
  std::vector<Conflict> races;
};

} // namespace forall

#endif // FORALL_ORACLES_INTERPRETER_STRANDS_H
