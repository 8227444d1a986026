// Edits of bounds, steps, offsets, strides and mappings.

#include "sources/mutation/Mutant.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

static bool isIndexConstant(OpOperand &use) {
  return use.get().getDefiningOp<arith::ConstantIndexOp>() &&
         !use.getOwner()->getName().getStringRef().ends_with(".dim");
}

/// The attributes whose numbers do not show in a type.
static SmallVector<StringRef> listNumberAttributes(Operation *op) {
  return llvm::filter_to_vector(
      ArrayRef<StringRef>{"static_offsets", "static_strides",
                          "staticLowerBound", "staticUpperBound", "staticStep",
                          "map", "lowerBoundMap", "upperBoundMap", "step"},
      [&](StringRef name) { return bool(findProperty(op, name)); });
}

static AffineMap shiftResult(Mutant &m, AffineMap map) {
  SmallVector<AffineExpr> results(map.getResults());
  if (!results.empty()) {
    AffineExpr &result = results[m.choices.below(results.size())];
    result = m.choices.pick<AffineExpr>({result + 1, result - 1, result * 2,
                                         result.floorDiv(2), result % 2,
                                         m.builder.getAffineConstantExpr(0)});
  }
  return AffineMap::get(map.getNumDims(), map.getNumSymbols(), results,
                        map.getContext());
}

static bool changeAttribute(Mutant &m, Operation *op) {
  StringRef name = m.choices.pick(listNumberAttributes(op));
  Attribute old = findProperty(op, name), changed = old;
  auto pickFor = [&](int64_t number) {
    bool isStep = name.ends_with("tep") || name.ends_with("strides");
    return std::max<int64_t>(m.pickNear(number), isStep);
  };
  if (auto list = dyn_cast<DenseI64ArrayAttr>(old); list && !list.empty()) {
    SmallVector<int64_t> numbers(list.asArrayRef());
    int64_t &number = numbers[m.choices.below(numbers.size())];
    number = ShapedType::isDynamic(number) ? number : pickFor(number);
    changed = m.builder.getDenseI64ArrayAttr(numbers);
  } else if (auto map = dyn_cast<AffineMapAttr>(old)) {
    changed = AffineMapAttr::get(shiftResult(m, map.getValue()));
  } else if (auto number = dyn_cast<IntegerAttr>(old);
             number && number.getType().isIndex()) {
    changed = m.builder.getIndexAttr(pickFor(number.getInt()));
  }
  setProperty(op, name, changed);
  return changed != old;
}

bool mutation::changeNumber(Mutant &m) {
  Operation *op = m.pickOp(
      [](Operation *own) { return !listNumberAttributes(own).empty(); });
  OpOperand *use = m.pickUse(isIndexConstant);
  if (op && (!use || m.choices.chance(60)))
    return changeAttribute(m, op);
  if (!use)
    return false;
  auto old = use->get().getDefiningOp<arith::ConstantIndexOp>();
  m.builder.setInsertionPoint(old);
  use->set(arith::ConstantIndexOp::create(m.builder, m.pickNear(old.value())));
  return true;
}

bool mutation::makeBoundDynamic(Mutant &m) {
  auto addIndex = [&](int64_t value) {
    return m.addArgument(m.builder.getIndexType(), std::to_string(value));
  };
  auto forall = m.pickOp<scf::ForallOp>([](scf::ForallOp loop) {
    return loop.getRank() && loop.getDynamicUpperBound().empty();
  });
  auto affine = m.pickOp<affine::AffineForOp>(
      [](affine::AffineForOp loop) { return loop.hasConstantUpperBound(); });
  OpOperand *use = m.pickUse(isIndexConstant);
  if (forall && (!use || m.choices.chance(60))) {
    SmallVector<int64_t> bounds(forall.getStaticUpperBound());
    int64_t &bound = bounds[m.choices.below(bounds.size())];
    forall.getDynamicUpperBoundMutable().assign(
        addIndex(std::exchange(bound, ShapedType::kDynamic)));
    forall.setStaticUpperBound(bounds);
  } else if (affine) {
    affine.setUpperBound(addIndex(affine.getConstantUpperBound()),
                         m.builder.getSymbolIdentityMap());
  } else if (use) {
    use->set(
        addIndex(use->get().getDefiningOp<arith::ConstantIndexOp>().value()));
  }
  return forall || affine || use;
}

bool mutation::changeMapping(Mutant &m) {
  auto loop = m.pickOp<scf::ForallOp>();
  if (!loop)
    return false;
  ArrayAttr old = loop.getMappingAttr();
  SmallVector<Attribute> mapping;
  MLIRContext *context = m.builder.getContext();
  context->getOrLoadDialect<gpu::GPUDialect>();
  constexpr int64_t kNumAxes = 3;
  uint64_t first = loop.getRank() > kNumAxes || m.choices.chance(50)
                       ? uint64_t(gpu::MappingId::LinearDim0)
                       : 0;
  // The level stays, as the loops around it and inside it have theirs.
  for (int64_t place : m.choices.permutation(loop.getRank())) {
    auto id = gpu::MappingId(first + place);
    if (old && int64_t(old.size()) == loop.getRank() &&
        !isa<gpu::GPUThreadMappingAttr>(old[0]))
      mapping.push_back(old[place]);
    else
      mapping.push_back(gpu::GPUThreadMappingAttr::get(context, id));
  }
  bool drops = old && m.choices.chance(20);
  loop.setMappingAttr(drops ? nullptr : m.builder.getArrayAttr(mapping));
  return loop.getMappingAttr() != old;
}
