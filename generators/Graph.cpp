#include "generators/Graph.h"

using namespace forall;
using namespace forall::gen;

/// The share of cases in which each feature may appear.
static constexpr std::pair<StringRef, unsigned> kSwitches[] = {
    {"dynamic-shapes", 25},
    {"unit-dims", 20},
    {"rank-0", 6},
    {"few-generics", 45},
    {"named-ops", 55},
    {"relayout-ops", 45},
    {"window-ops", 20},
    {"reshapes", 12},
    {"softmax", 30},
    {"index", 25},
    {"reads-init", 35},
    {"multi-result", 25},
    {"reduction", 35},
    {"permuted-map", 35},
    {"broadcast-map", 25},
    {"offset-map", 10},
    {"reversed-map", 8},
    {"mod-map", 6},
    {"floordiv-map", 6},
    {"constant-map", 8},
    {"diagonal-map", 6},
    {"empty-init", 35},
    {"filled-init", 25},
    {"shared-init", 15},
    {"producer-as-init", 15},
    {"reused-operand", 25},
    {"used-after", 30},
    {"partial-cover", 15},
    {"strided-slice", 15},
    {"overlapping-slice", 20},
    {"rank-reducing", 20},
    {"element-read", 15},
    {"unnormalized-loop", 20},
    {"cast-init", 10},
    {"idle-threads", 30},
    {"gpu-mapping", 25},
};

Graph::Graph(Builder &b, bool isWide)
    : b(b), choices(b.choices), isWide(isWide) {
  element = Element::choose(choices);
  b.note(element.name);
  for (auto [name, percent] : kSwitches)
    if (choices.chance(percent))
      enabled.insert(name);
}

void Graph::keepMapsTileable() {
  for (StringRef name : {"mod-map", "floordiv-map", "reversed-map"})
    enabled.erase(name);
}

bool Graph::use(StringRef feature, unsigned percent) {
  // The draw is made either way, so that switching a feature off leaves the
  // rest of the case as it was.
  bool used = choices.chance(percent) && enabled.contains(feature);
  if (used)
    b.note(feature);
  return used;
}

Index Graph::chooseSize(int64_t most) {
  int64_t size = choices.between(2, most);
  if (use("unit-dims", 40))
    size = 1;
  return {size, use("dynamic-shapes")};
}

Value Graph::start(unsigned leastRank) {
  unsigned rank = 1 + choices.weighted({4, 5, 2});
  if (!leastRank && use("rank-0", 50))
    rank = 0;
  Dims dims;
  for (unsigned i = 0; i < rank; ++i)
    dims.push_back(chooseSize(rank > 2 ? 5 : 8));
  return b.argument(dims, element);
}

Value Graph::operand(ArrayRef<Index> dims) {
  SmallVector<Value> fitting;
  for (const Node &node : llvm::drop_begin(nodes, firstVisible))
    for (const Value &result : node.results)
      if (ArrayRef(result.dims) == dims)
        fitting.push_back(result);
  if (!fitting.empty() && use("reused-operand", 70))
    return choices.pick(fitting);
  return b.argument(dims, element);
}

Value Graph::init(ArrayRef<Index> dims, bool isRead) {
  auto earlier = llvm::find_if(
      inits, [&](const Value &value) { return ArrayRef(value.dims) == dims; });
  if (earlier != inits.end() && use("shared-init"))
    return *earlier;
  bool isFilled = use("filled-init");
  bool isEmpty = (isFilled || !isRead) && use("empty-init", 70);
  Value value =
      isEmpty ? b.empty(dims, element) : b.argument(dims, element, "dst");
  if (!isEmpty)
    inits.push_back(value);
  if (!isFilled)
    return value;
  std::string tag = nextTag();
  value = fill(b, value, choices.between(0, 3), tag);
  return record({tag, {value}, parallelLoops(dims)}, {}).results[0];
}

SmallVector<Loop> gen::parallelLoops(ArrayRef<Index> dims) {
  return llvm::map_to_vector(dims,
                             [](const Index &dim) { return Loop{dim.value}; });
}

bool gen::hasParallelLoop(const Node &node) {
  return llvm::any_of(
      node.loops, [](const Loop &loop) { return loop.kind == Loop::Parallel; });
}

const Node &Graph::record(Node node, ArrayRef<Value> operands) {
  for (const Node &earlier : nodes)
    if (llvm::any_of(earlier.results, [&](const Value &result) {
          return llvm::any_of(operands, [&](const Value &operand) {
            return operand.name == result.name;
          });
        }))
      node.producers.push_back(&earlier);
  return nodes.emplace_back(std::move(node));
}

const Node &Graph::addOp(const Value &x, Want want) {
  if (isWide && want == Want::Anything && choices.chance(35))
    if (const Node *wide = addWide(x))
      return *wide;
  const Node *node =
      x.rank() || enabled.contains("rank-0") ? addNamed(x, want) : nullptr;
  return node ? *node : addGeneric(x, want);
}

Value Graph::pickResult(const Node &node) { return choices.pick(node.results); }

Value Graph::addChain(Value x, unsigned least, unsigned most) {
  for (unsigned count = 0;
       count < most && (count < least || choices.chance(35)); ++count)
    x = pickResult(addOp(x, Want::Anything));
  return x;
}

SmallVector<int64_t> Graph::chooseTiles(const Node &node, bool inParallel,
                                        unsigned &numTiled) {
  SmallVector<int64_t> tiles(node.loops.size());
  SmallVector<size_t> allowed;
  for (auto [i, loop] : llvm::enumerate(node.loops))
    if (loop.kind == Loop::Parallel ||
        (loop.kind == Loop::Reduction && !inParallel))
      allowed.push_back(i);
  size_t certain = allowed.empty() ? 0 : choices.pick(allowed);
  numTiled = 0;
  for (size_t i : allowed) {
    if (i != certain && !choices.chance(40))
      continue;
    int64_t extent = node.loops[i].extent;
    tiles[i] = choices.between(1, std::min<int64_t>(extent, 5));
    ++numTiled;
    if (extent % tiles[i])
      b.note("ragged");
    if (node.loops[i].kind == Loop::Reduction)
      b.note("tiled-reduction");
  }
  return tiles;
}

std::string Graph::chooseMapping(unsigned rank) {
  if (!rank || !use("gpu-mapping", 90))
    return "";
  StringRef level =
      choices.pick<StringRef>({"thread", "block", "thread", "warp"});
  return makeMapping(level, rank, choices.chance(50));
}

Handles Graph::tile(Script &script, const Node &node, StringRef handle,
                    bool toForall) {
  unsigned numTiled = 0;
  SmallVector<int64_t> sizes = chooseTiles(node, toForall, numTiled);
  if (!toForall) {
    b.note("for");
    return Handles(
        llvm::drop_begin(script.apply("structured.tile_using_for " + handle +
                                          " tile_sizes [" + joined(sizes) + "]",
                                      1, 1 + numTiled)));
  }
  b.note("forall");
  // With no loop to tile, any size is as good as another.
  if (sizes.empty())
    sizes.push_back(1);
  bool byCount = b.feature("num-threads", 35);
  for (auto [size, loop] : llvm::zip(sizes, node.loops))
    if (byCount && size && use("idle-threads"))
      size += loop.extent - 1;
  std::string mapping = chooseMapping(numTiled);
  return {script.apply(
      "structured.tile_using_forall " + handle +
          (byCount ? " num_threads [" : " tile_sizes [") + joined(sizes) + "]" +
          (mapping.empty() ? "" : " (mapping = " + mapping + ")"),
      1, 2)[1]};
}

SmallVector<Value, 2> Graph::finish(ArrayRef<Value> roots) {
  SmallVector<Value, 2> results(roots);
  for (const Node &node : nodes)
    for (const Value &value : node.results)
      if (llvm::none_of(
              roots,
              [&](const Value &root) { return root.name == value.name; }) &&
          use("used-after", 70))
        results.push_back(value);
  return results;
}
