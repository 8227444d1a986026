// The `tile-fuse` family: `transform.structured.fuse` and
// `transform.test.fuse_and_yield`.

#include "generators/Families.h"
#include "generators/Graph.h"

using namespace forall;
using namespace forall::gen;

/// The entry points of tiling that only downstream compilers and test ops use.
static SmallVector<Value, 2> tileInRareWay(Builder &b, Script &script) {
  enum Way : uint8_t {
    Interchanged,
    Mapped,
    Fused,
    CustomLoop,
    PartialReduction
  };
  auto way = Way(b.choices.below(PartialReduction + 1));
  Graph graph(b);
  const Node &root =
      graph.addOp(graph.addChain(graph.start(1), 0, 2),
                  way == PartialReduction ? Want::Reduction : Want::Consumer);
  if (!hasParallelLoop(root) && way != PartialReduction)
    way = Interchanged;
  unsigned numTiled = 0;
  SmallVector<int64_t> tiles =
      graph.chooseTiles(root, way != Interchanged, numTiled);
  std::string target = script.matchTag(root.tag), sizes = joined(tiles);
  std::string order = joined(b.choices.permutation(tiles.size()));
  std::string mapping = makeMapping("block", numTiled, /*isLinear=*/true);
  switch (way) {
  case Interchanged:
    script.apply(strfmt("structured.tile_using_for {0} tile_sizes [{1}] "
                        "interchange = [{2}]",
                        target, sizes, order),
                 1, 1 + numTiled);
    break;
  case Mapped:
    script.apply(strfmt("test.tile_using_forall {0} [{1}] interchange = [{2}] "
                        "mapping = {3}",
                        target, sizes, order, mapping),
                 1, 2);
    break;
  case Fused:
    script.apply(strfmt("test.fuse_using_forall {0} [{1}] interchange [{2}]",
                        target, sizes, order),
                 1, 2);
    break;
  case CustomLoop:
    script.apply(strfmt("test.tile_using_custom_loop {0} tile_sizes = [{1}]",
                        target, sizes),
                 1, 2);
    break;
  case PartialReduction:
    tiles.assign(llvm::count_if(root.loops,
                                [](const Loop &loop) {
                                  return loop.kind == Loop::Reduction;
                                }),
                 b.choices.between(1, 3));
    script.apply(strfmt("test.tile_and_fuse_outer_parallel_partial_reduction "
                        "{0} tile_sizes = [{1}]",
                        target, joined(tiles)),
                 1, 2);
  }
  return graph.finish(root.results);
}

SmallVector<Value, 2> gen::generateTileFuse(Builder &b, Script &script) {
  if (b.feature("rare-tiling", 6))
    return tileInRareWay(b, script);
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
