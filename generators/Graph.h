// A graph of tensor ops: the payload for MLIR's own tile-and-fuse transforms.

#ifndef FORALL_GENERATORS_GRAPH_H
#define FORALL_GENERATORS_GRAPH_H

#include "generators/Script.h"
#include "generators/Structured.h"

#include <deque>

namespace forall::gen {

/// One dimension of an op's iteration space.
struct Loop {
  int64_t extent;
  enum Kind : uint8_t {
    Parallel,
    /// Tiles of it must run in sequence.
    Reduction,
    /// The op's documentation forbids tiling it.
    Untileable,
  } kind = Parallel;
};

/// An op that a schedule can name.
struct Node {
  /// The attribute by which a schedule matches it.
  std::string tag;
  SmallVector<Value, 2> results;
  /// Meaningful only if it is tileable.
  SmallVector<Loop> loops;
  bool isTileable = true;
  /// The nodes that compute its operands.
  SmallVector<const Node *> producers;
};

/// What a caller asks of a new op.
enum class Want : uint8_t {
  Anything,
  /// An op with the tiling interface.
  Tileable,
  /// One that reads its input tile by tile, as consumer fusion needs.
  Consumer,
  /// A structured op with a reduction that may be reassociated.
  Reduction,
};

/// The space of a loop that is written out, not made by tiling.
struct LoopSpace {
  bool isForall = true;
  int64_t count = 1;
  bool isDynamic = false;
  /// The induction variable is `low + i * step`.
  int64_t low = 0, step = 1;
  std::string mapping;
};

class Graph {
public:
  /// Switches features on and off for the whole case, so that a common bug does
  /// not hide the others. If it `isWide`, a chain also has gathers, reshapes,
  /// insertions and mixed widths.
  explicit Graph(Builder &b, bool isWide = false);
  /// Leaves out the indexing maps that tiling cannot take, for steps that are
  /// not about tiling them.
  void keepMapsTileable();

  /// An argument of some shape to start from.
  Value start(unsigned leastRank = 0);
  /// Adds an op that uses `x`.
  const Node &addOp(const Value &x, Want want);
  /// Adds up to `most` ops, each on the last, and returns the last value.
  Value addChain(Value x, unsigned least, unsigned most);
  /// One of the results of `node`.
  Value pickResult(const Node &node);

  /// A space with no more iterations than the first dimension of `x` has.
  LoopSpace chooseSpace(const Value &x, bool isForall);
  /// Adds a loop over `space` that reads `x`, or starts from it as its init.
  const Node &addLoop(const Value &x, const LoopSpace &space, bool asInit);

  /// Tiles the node `handle` into a loop, and returns the loops, outermost
  /// first.
  Handles tile(Script &script, const Node &node, StringRef handle,
               bool toForall);
  /// Tile sizes for `node`, of which `numTiled` are not zero.
  SmallVector<int64_t> chooseTiles(const Node &node, bool inParallel,
                                   unsigned &numTiled);
  /// A GPU mapping for `rank` dimensions, or nothing.
  std::string chooseMapping(unsigned rank);

  /// What the function returns: `roots`, and maybe other values too.
  SmallVector<Value, 2> finish(ArrayRef<Value> roots);

  Builder &b;
  Choices &choices;
  Element element;
  std::deque<Node> nodes;
  /// New ops take no operands from the nodes before this one.
  size_t firstVisible = 0;

private:
  friend class GenericPlanner;
  friend class NamedOps;
  friend class LoopWriter;
  friend class WideOps;

  /// Whether to use a feature here, if the case has it switched on.
  bool use(StringRef feature, unsigned percent = 60);
  Index chooseSize(int64_t most = 8);
  /// A value of this shape to read: an earlier result, or a new argument.
  Value operand(ArrayRef<Index> dims);
  /// A value of this shape to write over. It is defined if `isRead`.
  Value init(ArrayRef<Index> dims, bool isRead);
  std::string nextTag() { return "op" + std::to_string(numTags++); }
  const Node &record(Node node, ArrayRef<Value> operands);
  const Node &addGeneric(const Value &x, Want want);
  const Node *addNamed(const Value &x, Want want);
  const Node *addWide(const Value &x);

  std::set<StringRef> enabled;
  std::vector<Value> inits;
  unsigned numTags = 0;
  bool isWide;
};

/// Whether tiling `node` for parallel workers gives a loop.
bool hasParallelLoop(const Node &node);

/// The loops of a parallel op over `dims`.
SmallVector<Loop> parallelLoops(ArrayRef<Index> dims);

} // namespace forall::gen

#endif // FORALL_GENERATORS_GRAPH_H
