// The layers of a model that only move data.

#include "generators/model/Model.h"

using namespace forall;
using namespace forall::gen;

/// Looks rows up in `x`, as an embedding does.
ModelWriter::Layer ModelWriter::gather(const Value &x) {
  if (!x.rank())
    return std::nullopt;
  size_t dim = choices.chance(30) ? choices.below(x.rank()) : 0;
  Value rows = input({chooseSize(kMostModelElements * x.dims[dim].value /
                                 countElements(x.dims))},
                     Element::named("i32"));
  Value like = x;
  like.dims[dim] = rows.dims[0];
  return map({{rows, {loopName(dim)}}}, like, [&](ArrayRef<Value> in) {
    SmallVector<std::string> point;
    for (size_t i = 0; i < x.rank(); ++i) {
      point.push_back(b.define(
          "i", i == dim ? "arith.index_castui " + in[0].name + " : i32 to index"
                        : strfmt("linalg.index {0} : index", i)));
      if (i == dim)
        point.back() = b.define("i", strfmt("arith.remui {0}, {1} : index",
                                            point.back(), b.ssa(x.dims[dim])));
    }
    return Value{b.define("v", strfmt("tensor.extract {0}[{1}] : {2}", x.name,
                                      joined(point), x.type())),
                 {},
                 x.element,
                 x.bound};
  });
}

ModelWriter::Layer ModelWriter::pad(const Value &x) {
  if (!x.rank() || countElements(x.dims) > kMostModelElements / 2)
    return std::nullopt;
  Value result = x;
  SmallVector<int64_t> low(x.rank()), high(x.rank());
  SmallVector<std::string> indices;
  // An image is padded around its edges.
  size_t certain = x.rank() == 4 ? 1 : choices.below(x.rank());
  for (auto [i, size] : llvm::enumerate(result.dims)) {
    indices.push_back(b.fresh("i") + ": index");
    if (i != certain && !(x.rank() == 4 ? i == 2 : choices.chance(40)))
      continue;
    low[i] = choices.between(0, 2);
    high[i] = choices.between(!low[i], 3);
    size = b.scale(size, 1, low[i] + high[i]);
  }
  std::string padding = b.constant(choices.chance(25), x.element);
  result.bound = std::max<int64_t>(x.bound, x.element.isFloat);
  result.name = b.fresh("r");
  b.line(strfmt("{0} = tensor.pad {1} low[{2}] high[{3}] {{", result.name,
                x.name, joined(low), joined(high)));
  b.open("^bb0(" + joined(indices) + "):");
  b.line("tensor.yield " + padding + " : " + x.element.name);
  b.close("} : " + x.type() + " to " + result.type());
  return result;
}

/// Computes in a tiled layout, and may then go back.
ModelWriter::Layer ModelWriter::packAndUnpack(const Value &x) {
  if (x.rank() < 1 || x.rank() > 2 ||
      countElements(x.dims) > kMostModelElements / 2)
    return std::nullopt;
  SmallVector<int64_t> dims = choices.permutation(x.rank()), tiles;
  dims.truncate(choices.chance(60) ? x.rank() : 1);
  Dims outer = x.dims, packedDims;
  for (int64_t dim : dims) {
    int64_t tile = tiles.emplace_back(choices.pick<int64_t>({2, 4, 8, 1})),
            count = llvm::divideCeilSigned(outer[dim].value, tile);
    outer[dim] = outer[dim].isDynamic
                     ? b.affine("apply", strfmt("d0 ceildiv {0}", tile),
                                outer[dim], count)
                     : count;
  }
  SmallVector<int64_t> order = choices.permutation(x.rank());
  for (int64_t dim : order)
    packedDims.push_back(outer[dim]);
  llvm::append_range(packedDims, tiles);
  std::string layout = strfmt(
      "outer_dims_perm = [{0}] inner_dims_pos = [{1}] inner_tiles = [{2}]",
      joined(order), joined(dims), joined(tiles));
  Value packed = b.empty(packedDims, x.element);
  packed.bound = x.bound;
  packed.name = b.define(
      "r", strfmt("linalg.pack {0} padding_value({1} : {2}) {3} into {4} : {5} "
                  "-> {6}",
                  x.name, b.constant(0, x.element), x.element.name, layout,
                  packed.name, x.type(), packed.type()));
  if (!b.feature("unpack", 65))
    return packed;
  packed = *elementwise(packed);
  Value result = b.empty(x.dims, x.element);
  result.bound = packed.bound;
  result.name = b.define(
      "r", strfmt("linalg.unpack {0} {1} into {2} : {3} -> {4}", packed.name,
                  layout, result.name, packed.type(), result.type()));
  return result;
}

ModelWriter::Layer ModelWriter::transpose(const Value &x) {
  if (x.rank() < 2)
    return std::nullopt;
  SmallVector<int64_t> order = choices.permutation(x.rank());
  if (llvm::is_sorted(order))
    std::swap(order[x.rank() - 2], order.back());
  Value result =
      b.empty(llvm::map_to_vector(order, [&](int64_t i) { return x.dims[i]; }),
              x.element);
  result.bound = x.bound;
  result.name =
      b.define("r", strfmt("linalg.transpose ins({0}) outs({1}) permutation = "
                           "[{2}]",
                           typed(x), typed(result), joined(order)));
  return result;
}

/// The groups of `rank` dimensions, in which `first` goes with the next.
static std::string pairUp(size_t rank, size_t first) {
  SmallVector<std::string> groups;
  for (size_t i = 0; i < rank; i += 1 + (i == first))
    groups.push_back(i == first ? strfmt("[{0}, {1}]", i, i + 1)
                                : strfmt("[{0}]", i));
  return "[" + joined(groups) + "]";
}

ModelWriter::Layer ModelWriter::reshape(const Value &x) {
  if (!x.rank())
    return std::nullopt;
  size_t dim = choices.below(x.rank());
  int64_t factor = choices.pick<int64_t>({2, 4, 3, 1});
  Value result = x;
  Index &size = result.dims[dim];
  if (x.rank() < 4 && !size.isDynamic && size.value % factor == 0) {
    size.value /= factor;
    result.dims.insert(&size + choices.chance(50), factor);
    SmallVector<std::string> sizes;
    for (const Index &own : result.dims)
      sizes.push_back(b.mixed(own));
    result.name = b.define(
        "r", strfmt("tensor.expand_shape {0} {1} output_shape [{2}] : {3} into "
                    "{4}",
                    x.name, pairUp(result.rank(), dim), joined(sizes), x.type(),
                    result.type()));
    return result;
  }
  if (dim + 1 == x.rank())
    return std::nullopt;
  const Index &next = x.dims[dim + 1];
  int64_t product = size.value * next.value;
  size = size.isDynamic || next.isDynamic
             ? Index(product, true,
                     b.define("n", "arith.muli " + b.ssa(size) + ", " +
                                       b.ssa(next) + " : index"))
             : product;
  result.dims.erase(&size + 1);
  result.name = b.define(
      "r", strfmt("tensor.collapse_shape {0} {1} : {2} into {3}", x.name,
                  pairUp(x.rank(), dim), x.type(), result.type()));
  return result;
}

ModelWriter::Layer ModelWriter::slice(const Value &x) {
  size_t dim = x.rank() ? choices.below(x.rank()) : 0;
  if (!x.rank() || x.dims[dim].value < 2)
    return std::nullopt;
  Ranges ranges = whole(x.dims);
  int64_t offset = choices.below(x.dims[dim].value / 2 + 1);
  int64_t stride = choices.chance(25) ? 2 : 1;
  int64_t most = (x.dims[dim].value - offset - 1) / stride + 1;
  int64_t size = choices.between(1, most);
  ranges[dim] = {offset, size, stride, size == 1 && x.rank() > 1};
  return b.extractSlice(x, ranges);
}

ModelWriter::Layer ModelWriter::concat(const Value &x) {
  if (!x.rank() || countElements(x.dims) > kMostModelElements / 2)
    return std::nullopt;
  size_t dim = choices.below(x.rank());
  SmallVector<Value> parts = {x, partner(x)};
  Value result = x;
  result.bound = std::max(x.bound, parts[1].bound);
  result.dims[dim] = b.scale(x.dims[dim], 2);
  result.name =
      b.define("r", strfmt("tensor.concat dim({0}) {1} : ({2}) -> {3}", dim,
                           names(parts), types(parts), result.type()));
  return result;
}
