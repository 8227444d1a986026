// Adds an op other than `linalg.generic` to a graph. Each function gives null
// if its op does not fit the input, and has then written nothing.

#include "generators/Graph.h"

using namespace forall;
using namespace forall::gen;

namespace forall::gen {
class NamedOps {
public:
  NamedOps(Graph &graph, const Value &x)
      : g(graph), b(graph.b), choices(graph.choices), x(x) {}
  const Node *add(Want want);

private:
  const Node *elementwise();
  const Node *transpose();
  const Node *broadcast();
  const Node *reduce();
  const Node *contraction();
  const Node *convolution();
  const Node *pooling();
  const Node *pack();
  const Node *unpack();
  const Node *pad();
  const Node *softmax();
  const Node *reshape();
  const Node *cast();
  const Node *everyOther();

  bool fits(int64_t bound) const { return bound <= x.element.exactBound / 2; }
  /// Writes `linalg.NAME {attributes} ins outs -> type`.
  const Node *named(StringRef name, StringRef attributes,
                    ArrayRef<Value> inputs, const Value &init, int64_t bound,
                    SmallVector<Loop> loops);
  /// Records an op on `operands` that `write` writes, given its attributes.
  const Node *custom(StringRef name, Value like, SmallVector<Loop> loops,
                     ArrayRef<Value> operands,
                     function_ref<std::string(const std::string &)> write);

  Graph &g;
  Builder &b;
  Choices &choices;
  const Value &x;
};
} // namespace forall::gen

const Node *NamedOps::named(StringRef name, StringRef attributes,
                            ArrayRef<Value> inputs, const Value &init,
                            int64_t bound, SmallVector<Loop> loops) {
  b.note(name);
  std::string tag = g.nextTag();
  Value result =
      emitNamed(b, name + " {" + attributes + tag + "}", inputs, init, bound);
  SmallVector<Value> operands(inputs);
  operands.push_back(init);
  return &g.record({tag, {result}, std::move(loops)}, operands);
}

const Node *
NamedOps::custom(StringRef name, Value like, SmallVector<Loop> loops,
                 ArrayRef<Value> operands,
                 function_ref<std::string(const std::string &)> write) {
  b.note(name.split('.').second);
  std::string tag = g.nextTag();
  like.name = b.define("r", name + " " + write("{" + tag + "}"));
  like.bound = std::max(like.bound, x.bound);
  bool isTileable = name.starts_with("linalg.") || name == "tensor.pad";
  return &g.record({tag, {like}, std::move(loops), isTileable}, operands);
}

const Node *NamedOps::elementwise() {
  StringRef name =
      choices.pick<StringRef>({"copy", "add", "mul", "sub", "max"});
  SmallVector<Value> inputs = {x};
  if (name != "copy")
    inputs.push_back(g.operand(x.dims));
  int64_t other = inputs.back().bound;
  int64_t bound = name == "mul" ? x.bound * other : x.bound + other;
  if (name != "copy" && !fits(bound))
    name = "max";
  if (name == "copy" || name == "max")
    bound = std::max(x.bound, other);
  return named(name, "", inputs, g.init(x.dims, false), bound,
               parallelLoops(x.dims));
}

static std::string insAndOuts(const Value &input, const Value &init) {
  return "ins(" + typed(input) + ") outs(" + typed(init) + ")";
}

const Node *NamedOps::transpose() {
  if (x.rank() < 2)
    return nullptr;
  SmallVector<int64_t> order = choices.permutation(x.rank());
  std::ranges::reverse(order);
  Value init = g.init(
      llvm::map_to_vector(order, [&](int64_t i) { return x.dims[i]; }), false);
  return custom("linalg.transpose", init, parallelLoops(init.dims), {x, init},
                [&](const std::string &tag) {
                  return insAndOuts(x, init) + " permutation = [" +
                         joined(order) + "] " + tag;
                });
}

const Node *NamedOps::broadcast() {
  if (x.rank() > 2)
    return nullptr;
  Dims dims = x.dims;
  size_t dim = choices.below(dims.size() + 1);
  dims.insert(dims.begin() + dim, g.chooseSize(4));
  Value init = g.init(dims, false);
  return custom("linalg.broadcast", init, parallelLoops(dims), {x, init},
                [&](const std::string &tag) {
                  return strfmt("{0} dimensions = [{1}] {2}",
                                insAndOuts(x, init), dim, tag);
                });
}

const Node *NamedOps::reduce() {
  if (!x.rank())
    return nullptr;
  size_t dim = choices.below(x.rank());
  Dims dims = x.dims;
  dims.erase(dims.begin() + dim);
  Value init = g.init(dims, true), like = init;
  Combiner kind = chooseReduction(choices, x.element);
  if (int64_t sum = init.bound + x.bound * x.dims[dim].value; fits(sum))
    like.bound = sum;
  else
    kind = Combiner::Max;
  SmallVector<Loop> loops = parallelLoops(x.dims);
  loops[dim].kind = Loop::Reduction;
  return custom("linalg.reduce", like, loops, {x, init},
                [&](const std::string &tag) {
                  return strfmt("{{ {0} } {1} dimensions = [{2}] {3}",
                                getOpName(kind, x.element), insAndOuts(x, init),
                                dim, tag);
                });
}

const Node *NamedOps::contraction() {
  if (x.rank() < 1 || x.rank() > 3 ||
      !fits(x.bound * x.element.inputBound * x.dims.back().value))
    return nullptr;
  bool hasColumns = x.rank() == 3 || (x.rank() == 2 && !choices.chance(25));
  Dims out(ArrayRef(x.dims).drop_back()), other = {x.dims.back()};
  if (x.rank() == 3)
    other.insert(other.begin(), x.dims[0]);
  if (hasColumns) {
    out.push_back(g.chooseSize(5));
    other.push_back(out.back());
  }
  Value rhs =
      x.element.isFloat ? b.argument(other, x.element) : g.operand(other);
  Value init = g.init(out, true);
  SmallVector<Loop> loops = parallelLoops(out);
  loops.push_back({x.dims.back().value, Loop::Reduction});
  StringRef name = x.rank() == 3   ? "batch_matmul"
                   : hasColumns    ? "matmul"
                   : x.rank() == 2 ? "matvec"
                                   : "dot";
  return named(name, "", {x, rhs}, init,
               init.bound + x.bound * rhs.bound * x.dims.back().value, loops);
}

namespace {
/// A window that slides along a dimension.
struct Window {
  Window(Choices &choices, const Index &size, bool isPlain) {
    length = choices.between(1, std::min<int64_t>(size.value, 3));
    if (!isPlain) {
      stride = choices.between(1, 2);
      dilation = choices.between(1, 2 * length - 1 <= size.value ? 2 : 1);
    }
    positions = {(size.value - (length - 1) * dilation - 1) / stride + 1,
                 size.isDynamic};
  }
  std::string getAttributes() const {
    return strfmt("dilations = dense<{0}> : tensor<1xi64>, strides = "
                  "dense<{1}> : tensor<1xi64>, ",
                  dilation, stride);
  }

  int64_t length, stride = 1, dilation = 1;
  Index positions;
};
} // namespace

const Node *NamedOps::convolution() {
  constexpr int64_t kMostTerms = 24;
  if (x.rank() < 1 || x.rank() > 3 ||
      !fits(x.bound * x.element.inputBound * kMostTerms))
    return nullptr;
  Dims out, filter, reduced;
  std::string attributes;
  if (x.rank() == 3) {
    Window window(choices, x.dims[1], /*isPlain=*/false);
    attributes = window.getAttributes();
    out = {x.dims[0], window.positions, g.chooseSize(3)};
    reduced = {window.length, x.dims[2]};
    filter = {window.length, x.dims[2], out[2]};
  } else {
    for (const Index &size : x.dims) {
      Window window(choices, size, /*isPlain=*/true);
      out.push_back(window.positions);
      filter.push_back(window.length);
    }
    reduced = filter;
  }
  SmallVector<Loop> loops = parallelLoops(out);
  int64_t terms = 1;
  for (const Index &size : reduced) {
    loops.push_back({size.value, Loop::Reduction});
    terms *= size.value;
  }
  Value weights = b.argument(filter, x.element), init = g.init(out, true);
  static constexpr StringRef kNames[] = {"conv_1d", "conv_2d",
                                         "conv_1d_nwc_wcf"};
  return named(kNames[x.rank() - 1], attributes, {x, weights}, init,
               init.bound + x.bound * weights.bound * terms, loops);
}

const Node *NamedOps::pooling() {
  if (x.rank() != 3)
    return nullptr;
  Window window(choices, x.dims[1], /*isPlain=*/false);
  Dims out = {x.dims[0], window.positions, x.dims[2]};
  Value shape = b.empty(Index(window.length), x.element),
        init = g.init(out, true);
  SmallVector<Loop> loops = parallelLoops(out);
  loops.push_back({window.length, Loop::Reduction});
  int64_t sum = init.bound + x.bound * window.length;
  bool takesMax = choices.chance(50) || !fits(sum);
  return named(takesMax ? "pooling_nwc_max" : "pooling_nwc_sum",
               window.getAttributes(), {x, shape}, init,
               takesMax ? std::max(init.bound, x.bound) : sum, loops);
}

/// The clauses of a pack or unpack, from `outer_dims_perm` to `inner_tiles`.
static std::string describeTiles(ArrayRef<int64_t> order,
                                 ArrayRef<int64_t> dims,
                                 ArrayRef<int64_t> tiles) {
  return (llvm::is_sorted(order)
              ? ""
              : " outer_dims_perm = [" + joined(order) + "]") +
         " inner_dims_pos = [" + joined(dims) + "] inner_tiles = [" +
         joined(tiles) + "]";
}

const Node *NamedOps::pack() {
  if (x.rank() < 1 || x.rank() > 3)
    return nullptr;
  SmallVector<int64_t> dims = choices.permutation(x.rank()), tiles;
  dims.truncate(x.rank() == 2 && choices.chance(30) ? 2 : 1);
  Dims outer = x.dims, packed;
  bool pads = false;
  for (int64_t dim : dims) {
    tiles.push_back(choices.between(1, 4));
    pads |= outer[dim].value % tiles.back() != 0;
    outer[dim].value = llvm::divideCeilSigned(outer[dim].value, tiles.back());
  }
  SmallVector<int64_t> order = choices.permutation(x.rank());
  for (int64_t dim : order)
    packed.push_back(outer[dim]);
  SmallVector<Loop> loops = parallelLoops(packed);
  llvm::append_range(packed, tiles);
  Value init = g.init(packed, false);
  std::string padding = pads ? " padding_value(" + b.constant(1, x.element) +
                                   " : " + x.element.name.str() + ")"
                             : "";
  return custom(
      "linalg.pack", init, loops, {x, init}, [&](const std::string &tag) {
        return x.name + padding + describeTiles(order, dims, tiles) + " into " +
               init.name + " " + tag + " : " + x.type() + " -> " + init.type();
      });
}

const Node *NamedOps::unpack() {
  if (x.rank() < 2 || x.dims.back().isDynamic)
    return nullptr;
  int64_t tile = x.dims.back().value, dim = choices.below(x.rank() - 1);
  SmallVector<int64_t> order = choices.permutation(x.rank() - 1);
  Dims dims(order.size());
  for (auto [i, target] : llvm::enumerate(order))
    dims[target] = x.dims[i];
  dims[dim].value *= tile;
  if (choices.chance(30))
    dims[dim].value -= choices.below(tile);
  Value init = g.init(dims, false);
  return custom("linalg.unpack", init, parallelLoops(dims), {x, init},
                [&](const std::string &tag) {
                  return x.name + describeTiles(order, dim, tile) + " into " +
                         init.name + " " + tag + " : " + x.type() + " -> " +
                         init.type();
                });
}

const Node *NamedOps::pad() {
  if (!x.rank())
    return nullptr;
  Value like = x;
  SmallVector<int64_t> low, high;
  SmallVector<std::string> indices;
  for (Index &size : like.dims) {
    low.push_back(choices.between(0, 2));
    high.push_back(choices.between(indices.empty(), 2));
    size.value += low.back() + high.back();
    indices.push_back(b.fresh("i") + ": index");
  }
  like.bound = std::max<int64_t>(x.bound, x.element.isFloat);
  return custom("tensor.pad", like, parallelLoops(like.dims), x,
                [&](const std::string &tag) {
                  return strfmt("{0} low[{1}] high[{2}] {{ ^bb0({3}): "
                                "tensor.yield {4} : {5} } {6} : {7} to {8}",
                                x.name, joined(low), joined(high),
                                joined(indices), b.constant(1, x.element),
                                x.element.name, tag, x.type(), like.type());
                });
}

const Node *NamedOps::softmax() {
  // In narrower types the bound on the rounding error is too wide to tell.
  if (x.rank() < 2 || (x.element.name != "f32" && x.element.name != "f64"))
    return nullptr;
  size_t dim = choices.below(x.rank());
  SmallVector<Loop> loops = parallelLoops(x.dims);
  loops[dim].kind = Loop::Untileable;
  Value init = g.init(x.dims, false);
  return custom("linalg.softmax", init, loops, {x, init},
                [&](const std::string &tag) {
                  return strfmt("{0} dimension({1}) {2} -> {3}", tag, dim,
                                insAndOuts(x, init), init.type());
                });
}

const Node *NamedOps::reshape() {
  if (x.rank() != 2)
    return nullptr;
  Value like = x;
  like.dims = {{x.dims[0].value * x.dims[1].value,
                x.dims[0].isDynamic || x.dims[1].isDynamic}};
  return custom("tensor.collapse_shape", like, {}, x,
                [&](const std::string &tag) {
                  return x.name + " [[0, 1]] " + tag + " : " + x.type() +
                         " into " + like.type();
                });
}

const Node *NamedOps::cast() {
  if (!x.rank())
    return nullptr;
  Value like = x;
  like.dims[choices.below(x.rank())].isDynamic ^= true;
  return custom("tensor.cast", like, {}, x, [&](const std::string &tag) {
    return x.name + " " + tag + " : " + x.type() + " to " + like.type();
  });
}

/// Takes every other element along one dimension.
const Node *NamedOps::everyOther() {
  if (!x.rank())
    return nullptr;
  Ranges ranges = whole(x.dims);
  size_t dim = choices.below(x.rank());
  int64_t size = x.dims[dim].value, first = size > 1 && choices.chance(50);
  ranges[dim] = {first, (size - first + 1) / 2, 2};
  b.note("strided-slice");
  std::string tag = g.nextTag();
  return &g.record(
      {tag, {b.extractSlice(x, ranges, tag)}, {}, /*isTileable=*/false}, x);
}

const Node *NamedOps::add(Want want) {
  struct Row {
    const Node *(NamedOps::*add)();
    StringRef feature;
    unsigned weight;
    bool isTileable, isConsumer, isReduction;

    bool meets(Want want) const {
      return want == Want::Tileable    ? isTileable
             : want == Want::Consumer  ? isConsumer
             : want == Want::Reduction ? isReduction
                                       : true;
    }
  };
  static constexpr Row kRows[] = {
      {&NamedOps::elementwise, "named-ops", 4, true, true, false},
      {&NamedOps::transpose, "named-ops", 3, true, true, false},
      {&NamedOps::broadcast, "named-ops", 1, true, true, false},
      {&NamedOps::reduce, "named-ops", 3, true, true, true},
      {&NamedOps::contraction, "named-ops", 4, true, true, true},
      {&NamedOps::convolution, "window-ops", 6, true, false, true},
      {&NamedOps::pooling, "window-ops", 4, true, false, true},
      {&NamedOps::pack, "relayout-ops", 5, true, true, false},
      {&NamedOps::unpack, "relayout-ops", 9, true, true, false},
      {&NamedOps::pad, "relayout-ops", 5, true, false, false},
      {&NamedOps::softmax, "softmax", 3, true, false, false},
      {&NamedOps::reshape, "reshapes", 3, false, false, false},
      {&NamedOps::cast, "reshapes", 3, false, false, false},
      {&NamedOps::everyOther, "strided-slice", 8, false, false, false}};
  // The first alternative is a generic.
  SmallVector<unsigned> weights = {g.enabled.contains("few-generics") ? 1U
                                                                      : 10U};
  for (const Row &row : kRows)
    weights.push_back(
        row.meets(want) && g.enabled.contains(row.feature) ? row.weight : 0);
  while (unsigned picked = choices.weighted(weights)) {
    if (const Node *node = (this->*kRows[picked - 1].add)())
      return node;
    weights[picked] = 0;
  }
  return nullptr;
}

const Node *Graph::addNamed(const Value &x, Want want) {
  return NamedOps(*this, x).add(want);
}
