// The `sibling` family: `transform.loop.fuse_sibling` on independent loops.

#include "generators/Families.h"
#include "generators/Graph.h"

using namespace forall;
using namespace forall::gen;

SmallVector<Value, 2> gen::generateSibling(Builder &b, Script &script) {
  Graph graph(b);
  bool isForall = !b.choices.chance(45);
  Value x = graph.addChain(graph.start(/*leastRank=*/1), 0, 1);
  LoopSpace space = graph.chooseSpace(x, isForall);

  // A loop takes operands from no other loop, so they are all independent.
  SmallVector<const Node *> loops;
  SmallVector<Value> roots;
  for (int64_t count = b.choices.between(2, 4); count > 0; --count) {
    graph.firstVisible = graph.nodes.size();
    bool asInit = b.choices.chance(20);
    loops.push_back(&graph.addLoop(x, space, asInit));
    roots.push_back(graph.pickResult(*loops.back()));
    if (count > 1 && b.feature("op-between", 10))
      roots.back() =
          graph.pickResult(graph.addOp(roots.back(), Want::Anything));
  }
  std::string fused = script.matchTag(loops[0]->tag);
  for (const Node *loop : llvm::drop_begin(loops)) {
    std::string other = script.matchTag(loop->tag);
    if (b.feature("into-earlier", 25))
      std::swap(fused, other);
    fused =
        script.apply("loop.fuse_sibling " + fused + " into " + other, 2, 1)[0];
  }
  script.addCleanups(b);
  return graph.finish(roots);
}
