// The `reduction` family: `split_reduction`, `tile_reduction_using_for` and
// `tile_reduction_using_forall`.

#include "generators/Families.h"
#include "generators/Graph.h"

using namespace forall;
using namespace forall::gen;

/// The sizes for a tiling of `node` along some of its reductions.
static SmallVector<int64_t> chooseSizes(Builder &b, const Node &node,
                                        bool takesSeveral) {
  SmallVector<int64_t> sizes;
  bool hasOne = false;
  for (const Loop &loop : node.loops) {
    bool isTiled = loop.kind == Loop::Reduction &&
                   (!hasOne || (takesSeveral && b.choices.chance(60)));
    sizes.push_back(isTiled ? b.choices.between(1, 4) : 0);
    hasOne |= isTiled;
    if (isTiled && loop.extent % sizes.back())
      b.note("ragged");
  }
  return sizes;
}

/// The factors by which `split_reduction` can split `node`.
static SmallVector<int64_t> getSplitFactors(const Node &node) {
  auto reduced = llvm::filter_to_vector(node.loops, [](const Loop &loop) {
    return loop.kind == Loop::Reduction;
  });
  SmallVector<int64_t> factors;
  if (reduced.size() == 1 && node.results.size() == 1)
    for (int64_t factor = 2; factor <= reduced[0].extent; ++factor)
      if (reduced[0].extent % factor == 0)
        factors.push_back(factor);
  return factors;
}

static void split(Builder &b, Script &script, const Node &node,
                  StringRef target) {
  b.note("split-reduction");
  int64_t factor = b.choices.pick(getSplitFactors(node));
  std::string attributes =
      strfmt("split_factor = {0}, insert_split_dimension = {1}", factor,
             b.choices.below(node.results[0].rank() + 1));
  if (b.feature("inner-parallel", 30))
    attributes += ", inner_parallel";
  else if (b.feature("scaling", 15))
    attributes += ", use_scaling_algorithm";
  if (b.feature("use-alloc", 15))
    attributes += ", use_alloc";
  script.apply("structured.split_reduction " + target + " {" + attributes + "}",
               1, 4);
}

static void tileToForall(Graph &graph, Script &script, const Node &node,
                         StringRef target) {
  Builder &b = graph.b;
  b.note("forall");
  SmallVector<int64_t> counts = chooseSizes(b, node, b.choices.chance(30));
  std::string text = "num_threads = [" + joined(counts) + "]";
  if (b.feature("cyclic", 20)) {
    SmallVector<int64_t> sizes;
    for (int64_t count : counts)
      sizes.push_back(count ? b.choices.between(1, 3) : 0);
    text += " tile_sizes = [" + joined(sizes) + "]";
  }
  std::string mapping =
      graph.chooseMapping(counts.size() - llvm::count(counts, 0));
  if (!mapping.empty())
    text += " mapping = " + mapping;
  script.apply("structured.tile_reduction_using_forall " + target + " by " +
                   text,
               1, 2 + 2 * node.results.size());
}

SmallVector<Value, 2> gen::generateReduction(Builder &b, Script &script) {
  Graph graph(b);

  const Node &root = graph.addOp(
      graph.addChain(graph.start(/*leastRank=*/1), 0, 1), Want::Reduction);
  std::string target = script.matchTag(root.tag);
  // Splitting needs to know the size of the reduction.
  bool isStatic =
      !b.features.contains("dynamic-shapes") && !b.features.contains("cast");
  // Few ops can be split, so most of those are.
  if (isStatic && !getSplitFactors(root).empty() && !b.choices.chance(30)) {
    split(b, script, root, target);
  } else if (!b.choices.chance(50)) {
    tileToForall(graph, script, root, target);
  } else {
    b.note("for");
    SmallVector<int64_t> sizes = chooseSizes(b, root, /*takesSeveral=*/true);
    script.apply("structured.tile_reduction_using_for " + target +
                     " by tile_sizes = [" + joined(sizes) + "]",
                 1, 2 + 2 * root.results.size());
  }
  script.addCleanups(b);
  return graph.finish(root.results);
}
