// The `consumer` family: `transform.test.fuse_consumer` and
// `transform.test.fuse_consumer_using_slice`.

#include "generators/Families.h"
#include "generators/Graph.h"

using namespace forall;
using namespace forall::gen;

SmallVector<Value, 2> gen::generateConsumer(Builder &b, Script &script) {
  Graph graph(b);
  bool isWritten = b.choices.chance(40), isForall = !b.choices.chance(35);
  Value x = graph.start(/*leastRank=*/1);
  const Node *source = isWritten ? nullptr : &graph.addOp(x, Want::Tileable);
  if (source && !hasParallelLoop(*source)) {
    x = graph.pickResult(*source);
    source = nullptr;
  }
  if (!source)
    source = &graph.addLoop(x, graph.chooseSpace(x, isForall), false);
  Handles loops = {script.matchTag(source->tag)};
  if (source->isTileable)
    loops = graph.tile(script, *source, loops[0], isForall);

  size_t used = b.choices.below(source->results.size());
  // Most other consumers are declined, which is worth testing now and then.
  Want want = b.feature("any-consumer", 15) ? Want::Tileable : Want::Consumer;
  const Node *last = &graph.addOp(source->results[used], want);
  if (b.feature("by-slice", 40)) {
    std::string slices = script.matchOp(
        isForall ? "tensor.parallel_insert_slice" : "tensor.insert_slice",
        loops.back());
    Handles each =
        script.apply("split_handle " + slices, 1, source->results.size());
    std::string nest = script.merge(loops);
    script.apply("test.fuse_consumer_using_slice " + each[used] + " in (" +
                     nest + ")",
                 2, 2);
  } else {
    for (bool more = true; more;) {
      // Nested loops go in one handle: consuming one would invalidate the next.
      std::string consumer = script.matchTag(last->tag),
                  nest = script.merge(loops);
      loops = Handles(llvm::drop_begin(script.apply(
          "test.fuse_consumer " + consumer + " into (" + nest + ")", 2,
          1 + loops.size())));
      more = graph.nodes.size() < 4 && b.feature("consumer-chain", 15);
      if (more)
        last = &graph.addOp(graph.pickResult(*last), want);
    }
  }
  script.addCleanups(b);
  return graph.finish(last->results);
}
