// The `containing` family: `transform.structured.fuse_into_containing_op`.

#include "generators/Families.h"
#include "generators/Graph.h"

using namespace forall;
using namespace forall::gen;

/// The producers of `root`, latest first. Each has a use in the loop once those
/// before it are fused, as the transform demands.
static SmallVector<const Node *> chooseProducers(Graph &graph,
                                                 const Node &root) {
  std::set<const Node *> reachable(root.producers.begin(),
                                   root.producers.end());
  SmallVector<const Node *> chosen;
  for (const Node &node : llvm::reverse(graph.nodes)) {
    if (!reachable.contains(&node) ||
        (!chosen.empty() && !graph.choices.chance(70)))
      continue;
    chosen.push_back(&node);
    reachable.insert(node.producers.begin(), node.producers.end());
  }
  return chosen;
}

SmallVector<Value, 2> gen::generateContaining(Builder &b, Script &script) {
  Graph graph(b);
  bool isWritten = b.choices.chance(40), isForall = !b.choices.chance(15);
  Value x = graph.addChain(graph.start(), 1, 3);
  const Node *root = nullptr;
  if (isWritten) {
    bool asInit = isForall && b.feature("through-shared-outs", 20);
    root = &graph.addLoop(x, graph.chooseSpace(x, isForall), asInit);
  } else {
    root = &graph.addOp(x, Want::Tileable);
    // Tiling needs a loop to tile, unless it is rank 0 that is being tested.
    if (!hasParallelLoop(*root) && !root->loops.empty()) {
      x = graph.pickResult(*root);
      root = &graph.addLoop(x, graph.chooseSpace(x, isForall), false);
    }
  }
  std::string loop = script.matchTag(root->tag);
  if (root->isTileable)
    loop = graph.tile(script, *root, loop, isForall || root->loops.empty())
               .front();

  Handles producers;
  for (const Node *node : chooseProducers(graph, *root))
    producers.push_back(script.matchTag(node->tag));
  if (producers.size() > 1 && b.feature("merged-handle", 30))
    producers = {script.merge(producers)};
  for (const std::string &producer : producers)
    loop = script.apply("structured.fuse_into_containing_op " + producer +
                            " into " + loop,
                        2, 2)[1];
  script.addCleanups(b);
  return graph.finish(root->results);
}
