#include "sources/mutation/Sizes.h"

#include "oracles/dialects/Records.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

void mutation::forEachValue(Mutant &m, function_ref<void(Value)> visit) {
  m.function->walk([&](Block *block) {
    llvm::for_each(block->getArguments(), visit);
    for (Operation &op : *block)
      llvm::for_each(op.getResults(), visit);
  });
}

/// The part of a binding's type that spells its sizes, such as "4x?x".
static StringRef findSpelledShape(Type type) {
  auto opaque = dyn_cast<OpaqueType>(type);
  StringRef rest = opaque ? opaque.getTypeData().split(":tensor<").second : "";
  return rest.take_while(
      [](char c) { return llvm::isDigit(c) || c == 'x' || c == '?'; });
}

SmallVector<int64_t> mutation::getShape(Type type) {
  if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
    return llvm::to_vector(shaped.getShape());
  SmallVector<int64_t> shape;
  for (StringRef size : llvm::split(findSpelledShape(type), 'x'))
    if (!size.empty())
      llvm::to_integer(size, shape.emplace_back(ShapedType::kDynamic), 10);
  return shape;
}

static Type withShape(Type type, ArrayRef<int64_t> shape) {
  auto opaque = dyn_cast<OpaqueType>(type);
  if (!opaque)
    return cast<ShapedType>(type).clone(shape);
  StringRef data = opaque.getTypeData(), old = findSpelledShape(type);
  std::string text(data.begin(), old.begin());
  for (int64_t size : shape)
    text += ShapedType::isDynamic(size) ? "?x" : std::to_string(size) + "x";
  return OpaqueType::get(opaque.getDialectNamespace(),
                         text + std::string(old.end(), data.end()));
}

int64_t Dim::getSize() const { return getShape(value.getType())[number]; }

SmallVector<Dim> mutation::listStaticDims(Mutant &m) {
  SmallVector<Dim> dims;
  forEachValue(m, [&](Value value) {
    for (auto [number, size] : llvm::enumerate(getShape(value.getType())))
      if (size > 0)
        dims.push_back({value, unsigned(number)});
  });
  return dims;
}

namespace {
/// Sorts the dimensions of a function into classes whose sizes have to agree.
class SizeClasses {
public:
  explicit SizeClasses(Mutant &m) {
    forEachValue(m, [&](Value value) {
      first[value] = dims.size();
      for (unsigned number : llvm::seq(getShape(value.getType()).size()))
        dims.push_back({value, number});
    });
    classes.grow(dims.size());
    m.getBody().walk([&](Operation *op) { relate(op); });
  }
  unsigned find(Dim dim) const {
    return classes.findLeader(first.at(dim.value) + dim.number);
  }

  /// What a reshape says: `whole` is the product of `factors`.
  struct Product {
    Dim whole;
    SmallVector<Dim> factors;
  };
  SmallVector<Product> products;
  SmallVector<Dim> dims;

private:
  void join(Dim lhs, Dim rhs) {
    // A function that is not isolated may use values from outside.
    if (first.contains(lhs.value) && first.contains(rhs.value))
      classes.join(find(lhs), find(rhs));
  }
  void relate(Operation *op);
  void relateReshape(Value collapsed, Value expanded,
                     ArrayRef<ReassociationIndices> groups);
  void relateEqualSizes(Operation *op);

  DenseMap<Value, unsigned> first;
  llvm::IntEqClasses classes;
};
} // namespace

void SizeClasses::relateReshape(Value collapsed, Value expanded,
                                ArrayRef<ReassociationIndices> groups) {
  for (auto [number, group] : llvm::enumerate(groups)) {
    Product product{{collapsed, unsigned(number)}};
    for (int64_t factor : group)
      product.factors.push_back({expanded, unsigned(factor)});
    if (group.size() == 1)
      join(product.whole, product.factors.front());
    else
      products.push_back(std::move(product));
  }
}

/// For an op that does not say how its sizes relate.
void SizeClasses::relateEqualSizes(Operation *op) {
  SmallVector<Value> values(op->getOperands());
  llvm::append_range(values, op->getResults());
  for (Region &region : op->getRegions())
    for (Block &block : region) {
      llvm::append_range(values, block.getArguments());
      if (!block.empty() && isExit(&block.back()))
        llvm::append_range(values, block.back().getOperands());
    }
  auto shapes = llvm::map_to_vector(
      values, [](Value value) { return getShape(value.getType()); });
  for (size_t i : llvm::seq(values.size()))
    for (size_t j : llvm::seq(i))
      for (unsigned own : llvm::seq(shapes[i].size()))
        for (unsigned other : llvm::seq(shapes[j].size()))
          if (shapes[i][own] > 0 && shapes[i][own] == shapes[j][other] &&
              (shapes[i].size() != shapes[j].size() ||
               (shapes[i][own] == shapes[j][own] ? own == other
                                                 : shapes[i][own] > 1)))
            join({values[i], own}, {values[j], other});
}

void SizeClasses::relate(Operation *op) {
  if (isExit(op))
    return;
  SizeFacts facts;
  llvm::TypeSwitch<Operation *>(op)
      .Case<tensor::ExpandShapeOp, memref::ExpandShapeOp>([&](auto own) {
        relateReshape(own.getSrc(), own, own.getReassociationIndices());
      })
      .Case<tensor::CollapseShapeOp, memref::CollapseShapeOp>([&](auto own) {
        relateReshape(own, own.getSrc(), own.getReassociationIndices());
      })
      .Case([&](linalg::LinalgOp own) {
        DenseMap<AffineExpr, Dim> loops;
        for (OpOperand *use : own.getOpOperandsMatchingBBargs())
          for (auto [number, index] :
               llvm::enumerate(own.getMatchingIndexingMap(use).getResults()))
            if (Dim dim{use->get(), unsigned(number)};
                isa<AffineDimExpr>(index))
              join(dim, loops.try_emplace(index, dim).first->second);
        for (auto [result, init] :
             llvm::zip(op->getResults(), own.getDpsInits()))
          for (unsigned number : llvm::seq(getShape(init.getType()).size()))
            join({result, number}, {init, number});
      })
      .Default([&](Operation *) {
        if (op->getName().getDialectNamespace() == "iree_linalg_ext")
          facts = listSizeFacts(op);
        if (facts.empty())
          relateEqualSizes(op);
      });
  for (const auto &[lhs, rhs, isBound] : facts)
    if (lhs.dim && rhs.dim && !isBound)
      join({lhs.value, unsigned(*lhs.dim)}, {rhs.value, unsigned(*rhs.dim)});
}

/// The new size of each class that changes.
using NewSizes = DenseMap<unsigned, int64_t>;

/// Changes the other side of `product`, if one side has changed. Fails if no
/// factor can take up the change.
static LogicalResult balance(const SizeClasses &classes,
                             const SizeClasses::Product &product,
                             NewSizes &sizes) {
  auto get = [&](Dim dim) {
    return ShapedType::isDynamic(dim.getSize())
               ? dim.getSize()
               : sizes.lookup_or(classes.find(dim), dim.getSize());
  };
  auto multiply = [&](const Dim *except) {
    int64_t all = 1;
    for (const Dim &factor : product.factors)
      if (&factor != except && (ShapedType::isDynamic(get(factor)) ||
                                llvm::MulOverflow(all, get(factor), all)))
        return ShapedType::kDynamic;
    return all;
  };
  int64_t whole = get(product.whole);
  if (whole == multiply(nullptr) ||
      sizes.try_emplace(classes.find(product.whole), multiply(nullptr)).second)
    return success();
  const Dim *best = nullptr;
  for (const Dim &factor : product.factors)
    if (!sizes.contains(classes.find(factor)) &&
        (ShapedType::isDynamic(whole) ||
         (multiply(&factor) > 0 && whole % multiply(&factor) == 0)) &&
        (!best || factor.getSize() > best->getSize()))
      best = &factor;
  if (best)
    sizes[classes.find(*best)] =
        ShapedType::isDynamic(whole) ? whole : whole / multiply(best);
  return success(best != nullptr);
}

namespace {
/// Makes ops fit the new types of their operands and results.
struct SizeRepair {
  /// An index with the size that `dim` had before it became dynamic.
  Value getDynamicSize(Dim dim);
  /// The operands for the dynamic entries of `list`, which has some of the
  /// sizes of `value` and perhaps further ones. `old` are those so far.
  SmallVector<Value> updateList(SmallVector<int64_t> &list, Value value,
                                ValueRange old);
  void repair(Operation *op);

  Mutant &m;
  const SizeClasses &classes;
  DenseMap<Value, SmallVector<int64_t>> oldShapes;
  DenseMap<unsigned, Value> dynamicSizes;
};
} // namespace

Value SizeRepair::getDynamicSize(Dim dim) {
  Value &size = dynamicSizes[classes.find(dim)];
  m.builder.setInsertionPointToStart(&m.getBody());
  for (const Dim &other : classes.dims)
    if (auto argument = dyn_cast<BlockArgument>(other.value);
        !size && argument && argument.getOwner() == &m.getBody() &&
        classes.find(other) == classes.find(dim))
      size = linalg::createOrFoldDimOp(m.builder, m.builder.getLoc(), argument,
                                       other.number);
  if (!size)
    size = m.addArgument(m.builder.getIndexType(),
                         std::to_string(oldShapes[dim.value][dim.number]));
  return size;
}

SmallVector<Value> SizeRepair::updateList(SmallVector<int64_t> &list,
                                          Value value, ValueRange old) {
  SmallVector<int64_t> now = getShape(value.getType()),
                       before = oldShapes.lookup_or(value, now);
  SmallVector<Value> operands;
  unsigned next = 0;
  for (int64_t &entry : list) {
    bool isOwn = next < before.size() && entry == before[next];
    if (ShapedType::isDynamic(entry) && !old.empty()) {
      operands.push_back(old.front());
      old = old.drop_front();
    } else if (isOwn && ShapedType::isDynamic(now[next])) {
      operands.push_back(getDynamicSize({value, next}));
    }
    entry = isOwn ? now[next++] : entry;
  }
  return operands;
}

void SizeRepair::repair(Operation *op) {
  auto updateAttribute = [&](StringRef name, Value value, ValueRange old) {
    SmallVector<int64_t> list(
        cast<DenseI64ArrayAttr>(findProperty(op, name)).asArrayRef());
    SmallVector<Value> operands = updateList(list, value, old);
    setProperty(op, name, m.builder.getDenseI64ArrayAttr(list));
    return operands;
  };
  auto updateSizes = [&](Value value, ValueRange old) {
    SmallVector<int64_t> list =
        oldShapes.lookup_or(value, getShape(value.getType()));
    return updateList(list, value, old);
  };
  llvm::TypeSwitch<Operation *>(op)
      .Case<tensor::EmptyOp, memref::AllocOp, memref::AllocaOp>([&](auto own) {
        own.getDynamicSizesMutable().assign(
            updateSizes(own, own.getDynamicSizes()));
      })
      .Case<tensor::ExtractSliceOp, memref::SubViewOp>([&](auto own) {
        own.getSizesMutable().assign(
            updateAttribute("static_sizes", own, own.getSizes()));
      })
      .Case<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(
          [&](auto own) {
            own.getSizesMutable().assign(updateAttribute(
                "static_sizes", own.getSource(), own.getSizes()));
          })
      .Case<tensor::ExpandShapeOp, memref::ExpandShapeOp>([&](auto own) {
        own.getOutputShapeMutable().assign(
            updateAttribute("static_output_shape", own, own.getOutputShape()));
      })
      .Default([&](Operation *) {
        if (isa_and_present<DenseI64ArrayAttr>(
                findProperty(op, "static_sizes")) &&
            op->getNumOperands())
          updateAttribute(
              "static_sizes",
              op->getNumResults() ? op->getResult(0) : op->getOperand(0), {});
        if (isNamed(op, "flow.dispatch.region") && op->getNumResults() == 1 &&
            op->getRegion(1).empty()) {
          op->setOperands(updateSizes(op->getResult(0), op->getOperands()));
          setProperty(op, "operandSegmentSizes",
                      m.builder.getDenseI32ArrayAttr(
                          {int32_t(op->getNumOperands()), 0}));
        }
      });
  // A view's layout follows from the sizes of its source.
  if (auto view = dyn_cast<memref::SubViewOp>(op);
      view && view.getType().getRank() == view.getSourceType().getRank() &&
      view.getSourceType().isStrided())
    view.getResult().setType(memref::SubViewOp::inferResultType(
        view.getSourceType(), view.getStaticOffsets(), view.getStaticSizes(),
        view.getStaticStrides()));
}

/// Constants keep their first element, unless their shape stays.
void mutation::retypeConstants(Mutant &m) {
  m.function->walk([&](arith::ConstantOp op) {
    if (op.getValue().getType() == op.getType())
      return;
    auto dense = dyn_cast<DenseElementsAttr>(op.getValue());
    Attribute first = dense && !dense.empty() ? *dense.value_begin<Attribute>()
                                              : Attribute(op.getValue());
    Type element = getElementTypeOrSelf(op.getType());
    TypedAttr scalar;
    if (auto number = dyn_cast<FloatAttr>(first))
      scalar = FloatAttr::get(element, number.getValueAsDouble());
    if (auto number = dyn_cast<IntegerAttr>(first))
      scalar =
          element.isIndex()
              ? number
              : IntegerAttr::get(element, number.getValue().sextOrTrunc(
                                              element.getIntOrFloatBitWidth()));
    auto shaped = dyn_cast<ShapedType>(op.getType());
    if (scalar && !shaped)
      op.setValueAttr(scalar);
    else if (scalar && shaped.hasStaticShape())
      op.setValueAttr(DenseElementsAttr::get(shaped, Attribute(scalar)));
  });
}

/// Keeps the ARGS entry of `argument` in step with its change from `before` to
/// `now`.
static void updateEntry(std::string &entry, ArrayRef<int64_t> before,
                        ArrayRef<int64_t> now) {
  SmallVector<std::string> parts;
  for (StringRef part : llvm::split(entry, 'x'))
    parts.push_back(part.str());
  if (entry == "_" || parts.size() != now.size()) {
    if (ShapedType::isDynamicShape(before) || !ShapedType::isDynamicShape(now))
      return;
    parts = llvm::map_to_vector(
        before, [](int64_t size) { return std::to_string(size); });
  }
  for (auto [part, size] : llvm::zip_equal(parts, now))
    if (ShapedType::isStatic(size))
      part = std::to_string(size);
  entry = joined(parts, "x");
}

bool mutation::resize(Mutant &m, ArrayRef<Dim> dims, int64_t size) {
  SizeClasses classes(m);
  NewSizes sizes;
  for (Dim dim : dims)
    sizes[classes.find(dim)] = size;
  for (size_t known = 0; std::exchange(known, sizes.size()) < sizes.size();)
    for (const SizeClasses::Product &product : classes.products)
      if (failed(balance(classes, product, sizes)))
        return false;

  llvm::MapVector<Value, SmallVector<int64_t>> shapes;
  for (Dim dim : classes.dims) {
    auto found = sizes.find(classes.find(dim));
    if (found == sizes.end() || dim.getSize() <= 0)
      continue;
    if (ShapedType::isDynamic(found->second) &&
        !isa<RankedTensorType, MemRefType>(dim.value.getType()))
      return false;
    shapes.try_emplace(dim.value, getShape(dim.value.getType()))
        .first->second[dim.number] = found->second;
  }

  SizeRepair repair{m, classes, DenseMap<Value, SmallVector<int64_t>>(),
                    DenseMap<unsigned, Value>()};
  for (auto &[value, shape] : shapes) {
    repair.oldShapes[value] = getShape(value.getType());
    if (auto argument = dyn_cast<BlockArgument>(value);
        argument && argument.getOwner() == &m.getBody())
      updateEntry(m.args[argument.getArgNumber()], repair.oldShapes[value],
                  shape);
    value.setType(withShape(value.getType(), shape));
  }
  m.getBody().walk<WalkOrder::PreOrder>(
      [&](Operation *op) { repair.repair(op); });
  retypeConstants(m);
  return true;
}

bool mutation::replaceSize(Mutant &m, int64_t from, int64_t to) {
  if (!resize(m,
              llvm::filter_to_vector(
                  listStaticDims(m),
                  [&](Dim dim) { return dim.getSize() == from; }),
              to))
    return false;
  m.getBody().walk([&](Operation *op) {
    for (StringRef name : {"static_inner_tiles", "staticUpperBound"})
      if (auto list =
              dyn_cast_if_present<DenseI64ArrayAttr>(findProperty(op, name))) {
        SmallVector<int64_t> numbers(list.asArrayRef());
        std::ranges::replace(numbers, from, to);
        setProperty(op, name, m.builder.getDenseI64ArrayAttr(numbers));
      }
    // A constant 1 is seldom a size.
    if (auto constant = dyn_cast<arith::ConstantIndexOp>(op);
        constant && from > 1 && constant.value() == from)
      constant.setValueAttr(m.builder.getIndexAttr(to));
    if (op->getAttr("upperBoundMap") ==
        AffineMapAttr::get(m.builder.getConstantAffineMap(from)))
      op->setAttr("upperBoundMap",
                  AffineMapAttr::get(m.builder.getConstantAffineMap(to)));
  });
  for (std::string &entry : m.args)
    entry = joined(llvm::map_range(llvm::split(entry, 'x'),
                                   [&](StringRef part) {
                                     return part == std::to_string(from)
                                                ? std::to_string(to)
                                                : part.str();
                                   }),
                   "x");
  return true;
}
