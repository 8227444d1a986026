// One mapped `scf.forall` of the `pair` family: its tiling and its body.

#ifndef FORALL_GENERATORS_PAIRLOOP_H
#define FORALL_GENERATORS_PAIRLOOP_H

#include "generators/Structured.h"

namespace forall::gen {

/// How the workers of a loop share one dimension of its output.
struct Split {
  /// The part of the dimension that they cover.
  Index extent;
  bool hasLoop = false;
  Index count = 1;
  /// Each worker takes every `count`th element instead of a block.
  bool isCyclic = false;
  bool isDropped = false;
  /// The number of separate slices that each worker writes.
  int64_t pieces = 1;

  int64_t getNumTiles() const {
    return std::max<int64_t>(count.value, 1) * pieces;
  }
  int64_t getTile() const {
    return llvm::divideCeilSigned(extent.value, getNumTiles());
  }
  bool isExact() const { return extent.value % getNumTiles() == 0; }
};

class PairLoop {
public:
  /// How an operand's dimension follows the output.
  struct Read {
    /// The output dimension, or negative for the reduced one.
    int dim;
    /// It takes every `stride`th element.
    int64_t stride = 1;
    /// It takes a window as long as the reduction, so tiles overlap.
    bool isWindow = false;
  };
  using Reads = SmallVector<Read, 4>;

  int64_t getNumWorkers() const;
  unsigned getRank() const;

  /// Decides what the loop computes, and returns the sizes of its operands.
  SmallVector<Dims> planBody(Builder &b);
  /// Writes the loop.
  Value emit(Builder &b, ArrayRef<Value> operands, const Value &init);

  SmallVector<Split, 3> splits;
  std::string tag, mapping;
  /// If not 0, the last dimension with a loop is split over warps of this many
  /// lanes, and `mapping` is that of the warps.
  int64_t lanes = 0;
  /// With lanes: how many of them the loop leaves out, whether it starts from a
  /// filled tile, and what a warp makes of the first operand before it.
  int64_t idleLanes = 0;
  bool fillsWarpTile = false;
  std::function<Value(const Value &operand, const Index &warp)> inWarp;
  bool insertsNothing = false, hasSideEffect = false;
  /// With lanes: whether `tag` goes on the loop of warps.
  bool tagsWarps = false;
  /// The loop starts here, in its first dimension.
  int64_t lowerBound = 0;
  /// Whether the result is added to the init.
  bool accumulates = false;
  /// No float grows beyond this before it is accumulated.
  int64_t limit = 0;

private:
  enum class Kind : uint8_t { Copy, Elementwise, Indexed, Reduction, Matmul };

  Ranges emitRanges(Builder &b, ArrayRef<Index> ids, int64_t piece) const;
  Value emitTile(Builder &b, ArrayRef<Value> operands, ArrayRef<Range> ranges,
                 const Value &output, ArrayRef<Range> outputRanges);
  Value emitGeneric(Builder &b, ArrayRef<Value> tiles, const Value &init,
                    ArrayRef<Range> ranges);
  Value emitLanes(Builder &b, ArrayRef<Value> operands, const Value &output,
                  Dims ids, Ranges &warpRanges);

  Kind kind = Kind::Copy;
  SmallVector<Reads, 2> reads;
  Index reduced;
};

} // namespace forall::gen

#endif // FORALL_GENERATORS_PAIRLOOP_H
