// Adds a loop to a graph that is written out, not made by tiling. Such a loop
// can slice in ways that tiling never does.

#include "generators/Graph.h"

using namespace forall;
using namespace forall::gen;

LoopSpace Graph::chooseSpace(const Value &x, bool isForall) {
  LoopSpace space{isForall};
  space.count = choices.between(2, 4);
  if (x.rank())
    space.count = std::min(space.count, x.dims[0].value);
  space.isDynamic = use("dynamic-shapes", 40);
  if (use("unnormalized-loop")) {
    space.low = choices.pick<int64_t>({0, 1, -2});
    space.step = choices.between(1, 3);
  }
  if (isForall)
    space.mapping = chooseMapping(1);
  b.note(isForall ? "written-forall" : "written-for");
  return space;
}

namespace forall::gen {
/// Splits the first dimension of `x` over the iterations.
class LoopWriter {
public:
  LoopWriter(Graph &graph, const Value &x, const LoopSpace &space, bool asInit)
      : g(graph), b(graph.b), choices(graph.choices), x(x), space(space),
        asInit(asInit) {}
  const Node &add();

private:
  void plan();
  Index open(llvm::MutableArrayRef<Value> results, ArrayRef<Value> inits);
  Range emitRange(const Index &id);
  Value emitRead(Ranges ranges);

  Graph &g;
  Builder &b;
  Choices &choices;
  const Value &x;
  const LoopSpace &space;
  bool asInit;
  /// The part of the dimension that the loop covers, and each iteration's.
  int64_t covered = 0, tile = 0;
  bool isStrided = false, overlaps = false, readsElements = false;
  SmallVector<Value> carried;
};
} // namespace forall::gen

void LoopWriter::plan() {
  covered = x.dims[0].value;
  if (covered > space.count && g.use("partial-cover", 80))
    covered = choices.between(space.count, covered - 1);
  tile = llvm::divideCeilSigned(covered, space.count);
  bool isExact = covered % space.count == 0;
  isStrided = isExact && tile > 1 && g.use("strided-slice", 90);
  overlaps = !asInit && !isStrided && isExact && g.use("overlapping-slice", 80);
  readsElements = !asInit && !overlaps && g.use("element-read", 80);
  if (isStrided)
    b.note("interleaved-tiles");
  if (!isExact)
    b.note("ragged");
}

/// Opens the loop, and returns the number of the iteration.
Index LoopWriter::open(llvm::MutableArrayRef<Value> results,
                       ArrayRef<Value> inits) {
  SmallVector<std::string> ties;
  for (const Value &init : inits) {
    carried.push_back(init);
    carried.back().name = b.fresh("out");
    ties.push_back(carried.back().name + " = " + init.name);
  }
  Index iv(space.count - 1, true, b.fresh("w"));
  Index high(space.low + space.count * space.step, space.isDynamic);
  SmallVector<std::string> bounds;
  for (const Index &bound : {Index(space.low), high, Index(space.step)})
    bounds.push_back(space.isForall ? b.mixed(bound) : b.ssa(bound));
  b.open(
      b.nameResults("r", results) +
      strfmt(
          space.isForall
              ? "scf.forall ({0}) = ({1}) to ({2}) step ({3}) shared_outs({4})"
              : "scf.for {0} = {1} to {2} step {3} iter_args({4})",
          iv.name, bounds[0], bounds[1], bounds[2], joined(ties)) +
      " -> (" + types(results) + ") {");
  if (space.low == 0 && space.step == 1)
    return iv;
  return b.affine("apply",
                  strfmt("(d0 + {0}) floordiv {1}", -space.low, space.step), iv,
                  iv.value);
}

Range LoopWriter::emitRange(const Index &id) {
  if (isStrided)
    return {id, tile, space.count};
  Range range{b.scale(id, tile), tile};
  if (covered % space.count == 0) {
    range.isDropped =
        tile == 1 && !readsElements && !overlaps && g.use("rank-reducing", 90);
    return range;
  }
  range.size = b.affine("min", strfmt("{0} - d0, {1}", covered, tile),
                        range.offset, tile);
  if (tile * (space.count - 1) > covered)
    range.size = b.affine("max", "d0, 0", range.size, tile);
  return range;
}

/// A tile's worth of `x`.
Value LoopWriter::emitRead(Ranges ranges) {
  if (readsElements) {
    SmallVector<std::string> point = {b.ssa(0)};
    if (covered % space.count == 0)
      point[0] = b.ssa(ranges[0].offset);
    point.resize(x.rank(), b.ssa(0));
    std::string scalar = b.define("v", "tensor.extract " + x.name + "[" +
                                           joined(point) + "] : " + x.type());
    Value tile =
        b.empty(llvm::map_to_vector(
                    ranges, [](const Range &range) { return range.size; }),
                x.element);
    tile.name =
        b.define("fill", "linalg.fill ins(" + scalar + " : " + x.element.name +
                             ") outs(" + typed(tile) + ") -> " + tile.type());
    tile.bound = x.bound;
    return tile;
  }
  if (!overlaps)
    return b.extractSlice(x, ranges);
  // Read one element more, from one earlier where there is one.
  int64_t wider = std::min(tile + 1, x.dims[0].value);
  ranges[0] = {
      b.affine("max", strfmt("d0 - {0}, 0", wider - tile), ranges[0].offset, 0),
      wider};
  Value wide = b.extractSlice(x, ranges);
  Ranges inner = whole(wide.dims);
  inner[0].size = tile;
  return b.extractSlice(wide, inner);
}

const Node &LoopWriter::add() {
  plan();
  SmallVector<Value> inits = {asInit ? x : g.init(x.dims, /*isRead=*/true)};
  if (g.use("multi-result"))
    inits.insert(inits.begin() + choices.below(2), g.init(x.dims, true));
  SmallVector<Value> operands = inits;
  operands.push_back(x);
  for (Value &init : inits) {
    if (init.dims[0].isDynamic || init.name == x.name ||
        !g.use("cast-init", 90))
      continue;
    std::string source = typed(init);
    init.dims[0].isDynamic = true;
    init.name =
        b.define("cast", "tensor.cast " + source + " to " + init.type());
  }

  Node node{
      g.nextTag(), {inits.begin(), inits.end()}, {}, /*isTileable=*/false};
  Index id = open(node.results, inits);
  Ranges ranges = whole(x.dims);
  ranges[0] = emitRange(id);
  std::optional<Value> input;
  if (!asInit)
    input = emitRead(ranges);
  SmallVector<std::string> insertions;
  for (auto [output, result] : llvm::zip_equal(carried, node.results)) {
    Value tile;
    if (input && insertions.empty() && !choices.chance(50)) {
      tile = *input;
    } else {
      Value old = b.extractSlice(output, ranges), other = input.value_or(old);
      int64_t sum = old.bound + other.bound;
      bool fits = sum <= x.element.exactBound;
      tile = emitNamed(b, fits ? "add" : "max", {old, other}, old,
                       fits ? sum : std::max(old.bound, other.bound));
    }
    result.bound = std::max(result.bound, tile.bound);
    insertions.push_back(b.insertion(tile, output, ranges));
  }

  if (space.isForall) {
    if (insertions.size() > 1 && b.feature("reordered-inserts", 50))
      std::ranges::reverse(insertions);
    b.closeForall(insertions,
                  node.tag + (space.mapping.empty()
                                  ? ""
                                  : ", mapping = " + space.mapping));
  } else {
    for (auto [output, text] : llvm::zip_equal(carried, insertions))
      output.name = b.define("r", "tensor.insert_slice " + text);
    b.line("scf.yield " + typed(carried));
    b.close("} {" + node.tag + "}");
  }
  return g.record(std::move(node), operands);
}

const Node &Graph::addLoop(const Value &x, const LoopSpace &space,
                           bool asInit) {
  // A loop slices the first dimension, so there has to be one.
  if (x.rank())
    return LoopWriter(*this, x, space, asInit).add();
  Value init = b.argument(Index(space.count), element, "dst"), spread = init;
  std::string tag = nextTag();
  spread.name =
      b.define("r", "linalg.broadcast ins(" + typed(x) + ") outs(" +
                        typed(init) + ") dimensions = [0] {" + tag + "}");
  spread.bound = x.bound;
  record({tag, {spread}, parallelLoops(init.dims)}, x);
  return addLoop(spread, space, asInit);
}
