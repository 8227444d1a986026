// Adds a `linalg.generic` to a graph.

#include "generators/Graph.h"

using namespace forall;
using namespace forall::gen;

namespace forall::gen {
class GenericPlanner {
public:
  explicit GenericPlanner(Graph &graph)
      : g(graph), b(graph.b), choices(graph.choices) {}
  const Node &add(const Value &x, Want want);

private:
  std::string addLoop(const Index &extent);
  std::string indexInput(const Index &size, bool isPlain);
  GenericOp::Operand over(SmallVector<size_t> loops, bool isInit, bool isRead);
  SmallVector<Value> emitBody(ArrayRef<Value> in, ArrayRef<Value> out);

  Graph &g;
  Builder &b;
  Choices &choices;
  GenericOp op;
  Dims extents;
  /// The loops that some operand is indexed by directly. Only those can be
  /// reduced, since nothing else would give their range.
  SmallVector<size_t> direct;
  bool readsInit = false;
  int64_t numReduced = 0;
};
} // namespace forall::gen

std::string GenericPlanner::addLoop(const Index &extent) {
  extents.push_back(extent);
  op.isReduction.push_back(false);
  return loopName(extents.size() - 1);
}

/// The expression for a dimension of the main input.
std::string GenericPlanner::indexInput(const Index &size, bool isPlain) {
  if (isPlain) {
    direct.push_back(extents.size());
    return addLoop(size);
  }
  auto resized = [&](int64_t value) { return Index(value, size.isDynamic); };
  if (g.use("constant-map", 40))
    return std::to_string(choices.below(size.value));
  if (size.value > 1 && g.use("offset-map")) {
    int64_t offset = choices.between(1, size.value - 1);
    return strfmt("{0} + {1}", addLoop(resized(size.value - offset)), offset);
  }
  if (size.value > 1 && g.use("reversed-map"))
    return strfmt("{0} - {1}", size.value - 1, addLoop(size));
  if (size.value > 1 && g.use("mod-map"))
    return strfmt("{0} mod {1}",
                  addLoop(resized(size.value + choices.between(1, 3))),
                  size.value);
  if (size.value <= 4 && g.use("floordiv-map"))
    return addLoop(resized(size.value * 2)) + " floordiv 2";
  for (size_t loop : direct)
    if (extents[loop] == size && g.use("diagonal-map", 90))
      return loopName(loop);
  return indexInput(size, /*isPlain=*/true);
}

/// An operand that is indexed by `loops`, maybe in another order.
GenericOp::Operand GenericPlanner::over(SmallVector<size_t> loops, bool isInit,
                                        bool isRead) {
  if (loops.size() > 1 && g.use("permuted-map", 50))
    loops = llvm::map_to_vector(choices.permutation(loops.size()),
                                [&](int64_t i) { return loops[i]; });
  Dims dims =
      llvm::map_to_vector<2>(loops, [&](size_t i) { return extents[i]; });
  return {isInit ? g.init(dims, isRead) : g.operand(dims),
          llvm::map_to_vector(loops, loopName)};
}

SmallVector<Value> GenericPlanner::emitBody(ArrayRef<Value> in,
                                            ArrayRef<Value> out) {
  Value term = in[0];
  for (const Value &other : in.drop_front())
    term = combine(b, chooseCombiner(choices), term, other);
  if (!extents.empty() && g.use("index", 70)) {
    std::string index =
        b.define("i", "linalg.index " + Twine(choices.below(extents.size())) +
                          " : index");
    term = combine(b, Combiner::Add, term, fromIndex(b, index, g.element));
  }
  SmallVector<Value> results;
  for (const Value &init : out) {
    // The results differ from each other.
    if (!results.empty())
      term = combine(b, Combiner::Mul, term, in[0]);
    if (numReduced)
      results.push_back(accumulate(b, chooseReduction(choices, g.element), init,
                                   term, numReduced));
    else
      results.push_back(readsInit ? combine(b, Combiner::Add, init, term)
                                  : term);
  }
  return results;
}

const Node &GenericPlanner::add(const Value &x, Want want) {
  bool mustReduce = want == Want::Reduction;
  bool asInit =
      want < Want::Consumer && x.rank() && g.use("producer-as-init", 50);
  SmallVector<std::string> indices;
  for (const Index &size : x.dims)
    indices.push_back(asInit ? addLoop(size)
                             : indexInput(size, want == Want::Consumer));
  (asInit ? op.inits : op.inputs).push_back({x, indices});

  // Another loop: one that the main input is broadcast along, or that a second
  // input brings in to be reduced.
  bool needsOther = asInit;
  bool reduces = mustReduce || g.use("reduction", 50);
  if (reduces &&
      (direct.empty() || (extents.size() < 3 && choices.chance(25)))) {
    addLoop(g.chooseSize(6));
    op.isReduction.back() = needsOther = true;
  } else if (reduces) {
    op.isReduction[choices.pick(direct)] = true;
    if (choices.chance(20))
      op.isReduction[choices.pick(direct)] = true;
  } else if (!asInit && extents.size() < 3 && g.use("broadcast-map", 40)) {
    addLoop(g.chooseSize(4));
  }
  // An op without loops leaves nothing to tile, so it has to be asked for.
  if (extents.empty() && !g.use("rank-0", 90))
    addLoop(g.chooseSize(4));

  SmallVector<size_t> parallel, read;
  Node node{g.nextTag()};
  for (auto [i, extent] : llvm::enumerate(extents)) {
    bool isReduced = op.isReduction[i];
    node.loops.push_back(
        {extent.value, isReduced ? Loop::Reduction : Loop::Parallel});
    if (isReduced)
      numReduced = std::max<int64_t>(numReduced, 1) * extent.value;
    else
      parallel.push_back(i);
  }
  if (needsOther || choices.chance(35)) {
    for (size_t i = 0; i < extents.size(); ++i)
      if (op.isReduction[i] || !g.use("broadcast-map", 40))
        read.push_back(i);
    op.inputs.push_back(over(read, /*isInit=*/false, /*isRead=*/true));
  }
  readsInit = asInit || reduces || g.use("reads-init", 70);
  if (!asInit)
    op.inits.push_back(over(parallel, /*isInit=*/true, readsInit));
  if (g.use("multi-result"))
    op.inits.push_back(over(parallel, /*isInit=*/true, readsInit));

  op.tag = node.tag;
  node.results = op.emit(b, [&](ArrayRef<Value> in, ArrayRef<Value> out) {
    return emitBody(in, out);
  });
  b.note("generic");
  SmallVector<Value> operands;
  for (const GenericOp::Operand &operand :
       llvm::concat<GenericOp::Operand>(op.inputs, op.inits))
    operands.push_back(operand.value);
  return g.record(std::move(node), operands);
}

const Node &Graph::addGeneric(const Value &x, Want want) {
  return GenericPlanner(*this).add(x, want);
}
