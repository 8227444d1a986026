#include "sources/mutation/Layers.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

/// No layer gives a tensor more dimensions than about this.
constexpr int64_t kHighRank = 6;

static RankedTensorType getType(Value x) {
  return cast<RankedTensorType>(x.getType());
}

bool mutation::isLayerInput(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type && !type.getEncoding() &&
         !llvm::is_contained(type.getShape(), 0) &&
         type.getElementType().isSignlessIntOrFloat() && hasContents(value);
}

Type mutation::pickOtherWidth(Mutant &m, Type element) {
  Builder &b = m.builder;
  // No op converts between two floats of one width.
  SmallVector<Type> others = {b.getI8Type(), b.getI16Type(), b.getI32Type(),
                              b.getI64Type()};
  if (isa<FloatType>(element))
    others = {b.getF32Type(), b.getF32Type(), b.getF16Type(), b.getBF16Type(),
              b.getF64Type()};
  llvm::erase_if(others, [&](Type other) {
    return other.getIntOrFloatBitWidth() == element.getIntOrFloatBitWidth();
  });
  return m.choices.pick(others);
}

Value mutation::createLookup(Mutant &m, Value table, unsigned numLoops) {
  ImplicitLocOpBuilder &b = m.builder;
  SmallVector<Value> point;
  for (int64_t dim : llvm::seq(getType(table).getRank()))
    if (!numLoops || m.choices.chance(30))
      point.push_back(arith::ConstantIndexOp::create(b, 0));
    else
      point.push_back(arith::RemUIOp::create(
          b, linalg::IndexOp::create(b, m.choices.below(numLoops)),
          getType(table).isDynamicDim(dim)
              ? Value(tensor::DimOp::create(b, table, dim))
              : arith::ConstantIndexOp::create(
                    b, getType(table).getDimSize(dim))));
  return tensor::ExtractOp::create(b, table, point);
}

Layers::Layers(Mutant &mutant, Operation *next)
    : m(mutant), b(mutant.builder), next(next) {
  b.setInsertionPoint(next);
}

Layers::Sizes Layers::getSizes(Value x) {
  return tensor::getMixedSizes(b, b.getLoc(), x);
}

Value Layers::getZero(Type type) {
  return arith::ConstantOp::create(b, b.getZeroAttr(type));
}

Value Layers::getEmpty(ArrayRef<OpFoldResult> sizes, Type element) {
  return tensor::EmptyOp::create(b, sizes, element);
}

Value Layers::addGeneric(ValueRange inputs, Value init,
                         ArrayRef<AffineMap> maps, Body body) {
  SmallVector<utils::IteratorType> iterators;
  for (unsigned loop : llvm::seq(maps.back().getNumDims()))
    iterators.push_back(maps.back().isFunctionOfDim(loop)
                            ? utils::IteratorType::parallel
                            : utils::IteratorType::reduction);
  // The body is built with `b`, which the op's builder has moved into it.
  return linalg::GenericOp::create(
             b, init.getType(), inputs, init, maps, iterators,
             [&](OpBuilder &, Location, ValueRange arguments) {
               linalg::YieldOp::create(b, body(arguments));
             })
      .getResult(0);
}

/// The loops of `shape` that `part` can be indexed by, in their order.
static std::optional<SmallVector<unsigned>> findLoops(ArrayRef<int64_t> shape,
                                                      ArrayRef<int64_t> part) {
  SmallVector<unsigned> loops;
  for (auto [loop, size] : llvm::enumerate(shape))
    if (loops.size() < part.size() && size == part[loops.size()])
      loops.push_back(loop);
  return loops.size() == part.size() ? std::optional(loops) : std::nullopt;
}

std::pair<Value, AffineMap> Layers::pickPartner(Value x) {
  ArrayRef<int64_t> shape = getType(x).getShape();
  AffineMap all = b.getMultiDimIdentityMap(shape.size());
  if (Value other = m.pickValue(next,
                                [&](Value own) {
                                  return own != x && isLayerInput(own) &&
                                         findLoops(shape,
                                                   getType(own).getShape());
                                });
      other && m.choices.chance(70))
    return {other, all.getSubMap(findLoops(shape, getType(other).getShape())
                                     .value_or(SmallVector<unsigned>()))};
  SmallVector<unsigned> loops;
  SmallVector<int64_t> sizes;
  for (int64_t loop : m.choices.permutation(shape.size()))
    if (ShapedType::isStatic(shape[loop]) && m.choices.chance(70)) {
      loops.push_back(loop);
      sizes.push_back(shape[loop]);
    }
  return {m.addArgument(getType(x).clone(sizes)), all.getSubMap(loops)};
}

Value Layers::addElementwise(Value x) {
  Type element = getType(x).getElementType();
  unsigned rank = getType(x).getRank();
  SmallVector<Value> inputs = {x};
  SmallVector<AffineMap> maps(2, b.getMultiDimIdentityMap(rank));
  enum Term : uint8_t { Itself, Partner, Index, Lookup };
  unsigned term = m.choices.weighted({2, 5, rank ? 1U : 0, 2});
  if (term == Partner) {
    auto [partner, map] = pickPartner(x);
    inputs.push_back(partner);
    maps.insert(maps.begin() + 1, map);
  }
  Value table = m.choices.chance(50) ? x : m.pickValue(next, isLayerInput);
  return addGeneric(inputs, getEmpty(getSizes(x), element), maps,
                    [&](ValueRange in) {
                      Value other = in[term == Partner];
                      if (term == Index)
                        other = arith::IndexCastOp::create(
                            b, b.getI32Type(),
                            linalg::IndexOp::create(b, m.choices.below(rank)));
                      if (term == Lookup)
                        other = createLookup(m, table ? table : x, rank);
                      return createSum(m, in[0], other);
                    });
}

Value Layers::addConversion(Value x, Type element) {
  SmallVector<AffineMap> maps(2,
                              b.getMultiDimIdentityMap(getType(x).getRank()));
  return addGeneric(x, getEmpty(getSizes(x), element), maps,
                    [&](ValueRange in) { return convert(m, in[0], element); });
}

Value Layers::addTranspose(Value x, ArrayRef<int64_t> order) {
  Value init = getEmpty(applyPermutation(getSizes(x), order),
                        getType(x).getElementType());
  if (!order.empty() && m.choices.chance(60))
    return linalg::TransposeOp::create(b, x, init, order)->getResult(0);
  AffineMap all = b.getMultiDimIdentityMap(order.size());
  return addGeneric(x, init,
                    {all, all.getSubMap(llvm::to_vector_of<unsigned>(order))},
                    [](ValueRange in) { return in[0]; });
}

Value Layers::addBroadcast(Value x, int64_t dim, int64_t size) {
  Sizes sizes = getSizes(x);
  sizes.insert(sizes.begin() + dim, b.getIndexAttr(size));
  Value init = getEmpty(sizes, getType(x).getElementType());
  if (m.choices.chance(25))
    return linalg::BroadcastOp::create(b, x, init, dim)->getResult(0);
  AffineMap all = b.getMultiDimIdentityMap(sizes.size());
  return addGeneric(x, init, {all.dropResult(dim), all},
                    [](ValueRange in) { return in[0]; });
}

Value Layers::addReduction(Value x, int64_t dim) {
  Type element = getType(x).getElementType();
  Sizes sizes = getSizes(x);
  AffineMap all = b.getMultiDimIdentityMap(sizes.size());
  sizes.erase(sizes.begin() + dim);
  Value empty = getEmpty(sizes, element);
  return addGeneric(
      x, linalg::FillOp::create(b, getZero(element), empty).getResult(0),
      {all, all.dropResult(dim)},
      [&](ValueRange in) { return createSum(m, in[0], in[1]); });
}

Value Layers::addSelection(Value x, int64_t dim) {
  Sizes sizes = getSizes(x), zeros(sizes.size(), b.getIndexAttr(0)),
        ones(sizes.size(), b.getIndexAttr(1));
  sizes[dim] = b.getIndexAttr(1);
  SmallVector<int64_t> shape(getType(x).getShape());
  if (shape[dim] > 1)
    zeros[dim] = b.getIndexAttr(m.choices.below(2));
  shape.erase(shape.begin() + dim);
  return tensor::ExtractSliceOp::create(b, getType(x).clone(shape), x, zeros,
                                        sizes, ones);
}

Value Layers::addSlice(Value x, ArrayRef<OpFoldResult> sizes, int64_t dim,
                       int64_t offset, int64_t stride) {
  Sizes offsets(sizes.size(), b.getIndexAttr(0)),
      strides(sizes.size(), b.getIndexAttr(1));
  offsets[dim] = b.getIndexAttr(offset);
  strides[dim] = b.getIndexAttr(stride);
  return tensor::ExtractSliceOp::create(b, x, offsets, sizes, strides);
}

Value Layers::addPad(Value x, int64_t dim) {
  Sizes low(getType(x).getRank(), b.getIndexAttr(0)), high = low;
  low[dim] = b.getIndexAttr(m.choices.below(3));
  high[dim] = b.getIndexAttr(1);
  return tensor::PadOp::create(b, Type(), x, low, high,
                               getZero(getType(x).getElementType()));
}

/// `x` has two dimensions, of which the second is static.
Value Layers::addProduct(Value x) {
  RankedTensorType type = getType(x);
  int64_t columns = m.choices.between(1, 4);
  Value weights = m.addArgument(type.clone({type.getDimSize(1), columns}));
  Value empty = getEmpty({getSizes(x)[0], b.getIndexAttr(columns)},
                         type.getElementType());
  Value zeros = linalg::FillOp::create(b, getZero(type.getElementType()), empty)
                    .getResult(0);
  return linalg::MatmulOp::create(b, ValueRange{x, weights}, zeros)
      .getResult(0);
}

Value Layers::addPackAndUnpack(Value x, int64_t dim) {
  Type element = getType(x).getElementType();
  OpFoldResult tile = b.getIndexAttr(m.choices.between(1, 4));
  Value init =
      linalg::PackOp::createDestinationTensor(b, b.getLoc(), x, tile, dim, {});
  Value packed = linalg::PackOp::create(b, x, init, dim, tile, getZero(element))
                     ->getResult(0);
  return linalg::UnPackOp::create(b, packed, getEmpty(getSizes(x), element),
                                  dim, tile)
      ->getResult(0);
}

Layers::Sizes Layers::split(OpFoldResult size) {
  Sizes factors = {size};
  if (auto dynamic = dyn_cast<Value>(size); dynamic && m.choices.chance(50)) {
    // The search for sizes finds a multiple of it.
    Value inner = m.addArgument(b.getIndexType(), "2");
    factors = {arith::DivUIOp::create(b, dynamic, inner).getResult(), inner};
  } else if (int64_t whole = getConstantIntValue(size).value_or(1),
             part = m.choices.between(2, 5);
             whole % part == 0) {
    factors = {b.getIndexAttr(whole / part), b.getIndexAttr(part)};
    if (m.choices.chance(50))
      std::ranges::reverse(factors);
  }
  for (unsigned ones = m.choices.weighted({3, 3, 1}); ones; --ones)
    factors.insert(factors.begin() + m.choices.below(factors.size() + 1),
                   b.getIndexAttr(1));
  return factors;
}

Value Layers::expandTo(Value x, ArrayRef<OpFoldResult> sizes,
                       const Groups &groups) {
  return tensor::ExpandShapeOp::create(
      b, getType(x).clone(decomposeMixedValues(sizes).first), x, groups, sizes);
}

Value Layers::addExpansion(Value x, Groups &groups) {
  Sizes sizes;
  for (OpFoldResult size : getSizes(x)) {
    ReassociationIndices &group = groups.emplace_back();
    for (OpFoldResult factor :
         int64_t(sizes.size()) < kHighRank && m.choices.chance(60)
             ? split(size)
             : Sizes{size}) {
      group.push_back(int64_t(sizes.size()));
      sizes.push_back(factor);
    }
  }
  if (sizes.size() == groups.size()) {
    if (!groups.empty())
      groups.back().push_back(int64_t(sizes.size()));
    sizes.push_back(b.getIndexAttr(1));
  }
  return expandTo(x, sizes, groups);
}

/// `rank` is at least 2, and some group gets several dimensions.
Layers::Groups Layers::pickGroups(int64_t rank) {
  Groups groups;
  int64_t merged = m.choices.between(1, rank - 1);
  for (int64_t dim : llvm::seq(rank))
    (dim == 0 || (dim != merged && m.choices.chance(60)) ? groups.emplace_back()
                                                         : groups.back())
        .push_back(dim);
  return groups;
}

Value Layers::addAny(Value x) {
  RankedTensorType type = getType(x);
  int64_t rank = type.getRank(), dim = m.choices.below(rank ? rank : 1);
  unsigned hasOne = rank > 0, hasTwo = rank > 1, hasRoom = rank < kHighRank;
  Groups groups;
  switch (m.choices.weighted({5, 3 * hasRoom, 3 * hasRoom, 3 * hasTwo,
                              3 * hasTwo, 2 * hasOne, 2 * hasOne, hasOne, 2,
                              rank == 2 && !type.isDynamicDim(1),
                              3 * hasOne * hasRoom})) {
  case 0:
    return addElementwise(x);
  case 1:
    dim = m.choices.below(rank + 1);
    return addBroadcast(x, dim, m.choices.between(1, 3));
  case 2:
    return addExpansion(x, groups);
  case 3:
    return tensor::CollapseShapeOp::create(b, x, pickGroups(rank));
  case 4:
    return addTranspose(x, m.choices.permutation(rank));
  case 5:
    return addReduction(x, dim);
  case 6:
    return addSelection(x, dim);
  case 7:
    return addPad(x, dim);
  case 8:
    return addConversion(x, pickOtherWidth(m, type.getElementType()));
  case 9:
    return addProduct(x);
  default:
    x = addExpansion(x, groups);
    return tensor::CollapseShapeOp::create(b, x,
                                           pickGroups(getType(x).getRank()));
  }
}

Value Layers::addRoundTrip(Value x) {
  RankedTensorType type = getType(x);
  int64_t rank = type.getRank(), dim = m.choices.below(rank ? rank : 1);
  unsigned hasOne = rank > 0, hasTwo = rank > 1;
  Sizes sizes = getSizes(x);
  auto perhapsGiven = [&](Value middle) {
    if (!type.hasStaticShape() || !isa<BlockArgument>(x) ||
        m.choices.chance(30))
      return middle;
    Value given = m.addArgument(middle.getType());
    middle.getDefiningOp()->erase();
    return given;
  };
  Groups groups;
  SmallVector<int64_t> order = m.choices.permutation(rank);
  switch (m.choices.weighted(
      {4, 4, 3 * hasTwo, 3 * hasTwo, 2, 2, hasOne, hasOne, hasOne, hasOne})) {
  case 0:
    return addElementwise(x);
  case 1:
    x = perhapsGiven(addExpansion(x, groups));
    return tensor::CollapseShapeOp::create(b, x, groups);
  case 2:
    groups = pickGroups(rank);
    return expandTo(perhapsGiven(tensor::CollapseShapeOp::create(b, x, groups)),
                    sizes, groups);
  case 3:
    return addTranspose(perhapsGiven(addTranspose(x, order)),
                        invertPermutationVector(order));
  case 4:
    dim = m.choices.below(rank + 1);
    x = perhapsGiven(addBroadcast(x, dim, m.choices.between(1, 2)));
    return m.choices.chance(50) ? addSelection(x, dim) : addReduction(x, dim);
  case 5:
    x = addConversion(x, pickOtherWidth(m, type.getElementType()));
    return addConversion(perhapsGiven(x), type.getElementType());
  case 6:
    x = perhapsGiven(addPad(x, dim));
    return addSlice(x, sizes, dim, m.choices.below(2), 1);
  case 7:
    x = perhapsGiven(tensor::ConcatOp::create(b, dim, ValueRange{x, x}));
    return addSlice(x, sizes, dim, m.choices.below(2), 2);
  case 8:
    return addPackAndUnpack(x, dim);
  default:
    return type.isDynamicDim(dim)
               ? addElementwise(x)
               : addBroadcast(perhapsGiven(addReduction(x, dim)), dim,
                              type.getDimSize(dim));
  }
}
