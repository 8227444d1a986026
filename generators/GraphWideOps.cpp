// Adds ops to a graph that tile-and-fuse has no use for, and other passes do.
// Each function gives nothing if its op does not fit, and has then written
// nothing.

#include "generators/Graph.h"

using namespace forall;
using namespace forall::gen;

namespace forall::gen {
class WideOps {
public:
  WideOps(Graph &graph, const Value &x)
      : g(graph), b(graph.b), choices(graph.choices), x(x) {}

  std::optional<Value> gather() const;
  std::optional<Value> narrow() const;
  std::optional<Value> expand() const;
  std::optional<Value> collapse() const;
  std::optional<Value> concat() const;
  std::optional<Value> insert() const;
  std::optional<Value> slice() const;
  std::optional<Value> map() const;

private:
  GenericOp::Operand overAll(const Value &value) const {
    return {value, llvm::map_to_vector(llvm::seq(value.rank()), loopName)};
  }
  bool isStatic() const {
    return x.rank() && llvm::none_of(x.dims, std::mem_fn(&Index::isDynamic));
  }

  Graph &g;
  Builder &b;
  Choices &choices;
  const Value &x;
};
} // namespace forall::gen

/// Reads `x` with `tensor.extract`, backwards along one dimension.
std::optional<Value> WideOps::gather() const {
  if (!x.rank())
    return std::nullopt;
  size_t reversed = choices.below(x.rank());
  GenericOp op{
      SmallVector<bool>(x.rank()), {}, {overAll(g.init(x.dims, false))}};
  return op.emit(b, [&](ArrayRef<Value>, ArrayRef<Value>) {
    SmallVector<std::string> point;
    for (size_t dim : llvm::seq(x.rank())) {
      Index index(0, true,
                  b.define("i", strfmt("linalg.index {0} : index", dim)));
      point.push_back(
          dim == reversed
              ? b.affine("apply", "d0 - 1 - d1", {x.dims[dim], index}, 0).name
              : index.name);
    }
    return SmallVector<Value>{
        {b.define("v", strfmt("tensor.extract {0}[{1}] : {2}", x.name,
                              joined(point), x.type())),
         {},
         x.element,
         x.bound}};
  })[0];
}

/// Truncates `x` to bytes, for a named op that widens them again.
std::optional<Value> WideOps::narrow() const {
  if (x.element.isFloat || x.element.name == "i8")
    return std::nullopt;
  Element byte = Element::named("i8");
  Value bytes = emitNamed(b, "copy", x, b.empty(x.dims, byte), 0);
  std::string cast = b.feature("unsigned", 60)
                         ? " {cast = #linalg.type_fn<cast_unsigned>}"
                         : "";
  if (x.rank() != 2)
    return emitNamed(b, "copy" + cast, bytes, g.init(x.dims, false), 0);
  Index columns = g.chooseSize(4);
  Value weights = b.argument({x.dims[1], columns}, byte);
  return emitNamed(b, "matmul" + cast, {bytes, weights},
                   g.init({x.dims[0], columns}, true), 0);
}

/// The groups of a reshape in which `dim` and the next are one.
static std::string joinDimensions(size_t rank, size_t dim) {
  SmallVector<std::string> groups;
  for (size_t i = 0; i < rank; ++i)
    if (i != dim + 1)
      groups.push_back(i == dim ? strfmt("[{0}, {1}]", i, i + 1)
                                : strfmt("[{0}]", i));
  return "[" + joined(groups) + "]";
}

std::optional<Value> WideOps::expand() const {
  if (!x.rank() || x.rank() > 3)
    return std::nullopt;
  size_t dim = choices.below(x.rank());
  int64_t size = x.dims[dim].value, inner = choices.between(1, size);
  while (size % inner)
    --inner;
  Value result = x;
  result.dims[dim] = {size / inner, x.dims[dim].isDynamic};
  result.dims.insert(result.dims.begin() + dim + 1, inner);
  auto sizes = llvm::map_to_vector(
      result.dims, [&](const Index &own) { return b.mixed(own); });
  result.name = b.define(
      "r",
      strfmt("tensor.expand_shape {0} {1} output_shape [{2}] : {3} into {4}",
             x.name, joinDimensions(result.rank(), dim), joined(sizes),
             x.type(), result.type()));
  return result;
}

std::optional<Value> WideOps::collapse() const {
  if (x.rank() < 2)
    return std::nullopt;
  size_t dim = choices.below(x.rank() - 1);
  Value result = x;
  result.dims[dim] = {x.dims[dim].value * x.dims[dim + 1].value,
                      x.dims[dim].isDynamic || x.dims[dim + 1].isDynamic};
  result.dims.erase(result.dims.begin() + dim + 1);
  result.name = b.define(
      "r", strfmt("tensor.collapse_shape {0} {1} : {2} into {3}", x.name,
                  joinDimensions(x.rank(), dim), x.type(), result.type()));
  return result;
}

std::optional<Value> WideOps::concat() const {
  if (!x.rank())
    return std::nullopt;
  size_t dim = choices.below(x.rank());
  SmallVector<Value> parts = {x, g.operand(x.dims)};
  Value result = x;
  result.dims[dim].value *= 2;
  result.bound = std::max(x.bound, parts[1].bound);
  result.name =
      b.define("r", strfmt("tensor.concat dim({0}) {1} : ({2}) -> {3}", dim,
                           names(parts), types(parts), result.type()));
  return result;
}

std::optional<Value> WideOps::insert() const {
  if (!isStatic())
    return std::nullopt;
  Ranges ranges = whole(x.dims);
  Dims dims = x.dims;
  size_t dim = choices.below(x.rank());
  ranges[dim].offset = choices.between(0, 2);
  ranges[dim].stride = choices.between(1, 2);
  dims[dim] =
      ranges[dim].offset.value + dims[dim].value * ranges[dim].stride.value;
  Value result = g.init(dims, true);
  result.name =
      b.define("r", "tensor.insert_slice " + b.insertion(x, result, ranges));
  result.bound = std::max(result.bound, x.bound);
  return result;
}

std::optional<Value> WideOps::slice() const {
  if (!x.rank())
    return std::nullopt;
  Ranges ranges = whole(x.dims);
  for (Range &range : ranges)
    if (int64_t size = range.size.value; choices.chance(60)) {
      range.size = choices.between(1, size);
      range.offset = choices.between(0, size - range.size.value);
      range.isDropped = range.size.isOne() && choices.chance(40);
    }
  return b.extractSlice(x, ranges);
}

std::optional<Value> WideOps::map() const {
  SmallVector<Value> inputs = {x, g.operand(x.dims)};
  Value result = g.init(x.dims, false);
  result.name = b.define("r", strfmt("linalg.map {{ {0} } ins({1}) outs({2})",
                                     getOpName(Combiner::Min, x.element),
                                     typed(inputs), typed(result)));
  result.bound = std::max(x.bound, inputs[1].bound);
  return result;
}

const Node *Graph::addWide(const Value &x) {
  using Add = std::optional<Value> (WideOps::*)() const;
  static constexpr std::pair<Add, StringRef> kWays[] = {
      {&WideOps::gather, "gather"}, {&WideOps::narrow, "mixed-widths"},
      {&WideOps::expand, "expand"}, {&WideOps::collapse, "collapse"},
      {&WideOps::concat, "concat"}, {&WideOps::insert, "insert"},
      {&WideOps::slice, "slice"},   {&WideOps::map, "map"}};
  auto [add, name] = choices.pick(kWays);
  std::optional<Value> result = (WideOps(*this, x).*add)();
  if (!result)
    return nullptr;
  b.note(name);
  return &record({"", {*result}, {}, /*isTileable=*/false}, x);
}
