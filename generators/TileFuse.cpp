// The `tile-fuse` family: `transform.structured.fuse` and
// `transform.test.fuse_and_yield`.

#include "generators/Families.h"
#include "generators/Graph.h"

using namespace forall;
using namespace forall::gen;

SmallVector<Value, 2> gen::generateTileFuse(Builder &b, Script &script) {
  Graph graph(b);
  bool yields = b.feature("yield-producer", 50);
  bool toForall = b.choices.chance(50);
  const Node &root =
      graph.addOp(graph.addChain(graph.start(), 1, 3), Want::Tileable);
  toForall &= hasParallelLoop(root);
  b.note(toForall ? "forall" : "for");

  unsigned numTiled = 0;
  SmallVector<int64_t> tiles = graph.chooseTiles(root, toForall, numTiled);
  // The op that yields overruns its results if a forall has several dimensions.
  // That spoils the case, so it is a feature of its own.
  if (yields && toForall && numTiled > 1 && !b.feature("multi-dim-yield", 15))
    std::fill(llvm::find_if(tiles, [](int64_t size) { return size; }) + 1,
              tiles.end(), 0);
  std::string sizes = "[" + joined(tiles) + "]";
  std::string interchange;
  if (root.loops.size() > 1 && b.feature("interchange", 20))
    interchange = " interchange [" +
                  joined(b.choices.permutation(root.loops.size())) + "]";
  std::string target = script.matchTag(root.tag), text;
  if (yields) {
    text = "test.fuse_and_yield " + target + " " + sizes + interchange +
           (toForall ? " use_forall true" : "");
  } else {
    SmallVector<StringRef> flags;
    if (b.feature("apply-cleanup", 20))
      flags.push_back("apply_cleanup");
    if (toForall)
      flags.push_back("use_forall");
    text = "structured.fuse " + target + " tile_sizes " + sizes + interchange +
           (flags.empty() ? "" : " {" + joined(flags) + "}");
  }
  script.apply(text, 1, 1 + (toForall ? 1 : numTiled));
  script.addCleanups(b);
  return graph.finish(root.results);
}
