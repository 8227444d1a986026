#include "compiler/lowering/LaunchScope.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace mlir;
using namespace forall;

Value LaunchScope::constant(int64_t value) {
  return arith::ConstantIndexOp::create(builder, value);
}

bool LaunchScope::isComputable(Value value) const {
  if (!kernel->isAncestor(value.getParentRegion()->getParentOp()))
    return true;
  Operation *op = value.getDefiningOp();
  return op && op->getNumRegions() == 0 && value.getType().isIntOrIndex() &&
         isPure(op) && llvm::all_of(op->getOperands(), [&](Value operand) {
           return isComputable(operand);
         });
}

Value LaunchScope::compute(Value value) {
  Operation *op = value.getDefiningOp();
  if (op && kernel->isProperAncestor(op) && !computed.contains(value)) {
    for (Value operand : op->getOperands())
      compute(operand);
    builder.clone(*op, computed);
  }
  return computed.lookupOrDefault(value);
}

SmallVector<int64_t> forall::getKeptDims(memref::SubViewOp view) {
  ArrayRef<int64_t> shape = view.getType().getShape();
  SmallVector<int64_t> kept;
  for (auto [dim, size] : llvm::enumerate(view.getStaticSizes()))
    if (kept.size() < shape.size() && size == shape[kept.size()])
      kept.push_back(int64_t(dim));
  return kept;
}

/// The size of dimension `dim` of `buffer`, from the op that set it.
static OpFoldResult traceSize(Value buffer, int64_t dim) {
  Operation *op = buffer.getDefiningOp();
  if (isa_and_nonnull<memref::CastOp, memref::MemorySpaceCastOp>(op))
    return traceSize(op->getOperand(0), dim);
  if (auto alloc = dyn_cast_if_present<memref::AllocOp>(op))
    return alloc.getMixedSizes()[dim];
  if (auto alloca = dyn_cast_if_present<memref::AllocaOp>(op))
    return alloca.getMixedSizes()[dim];
  if (auto view = dyn_cast_if_present<memref::ViewOp>(op))
    return getMixedValues(view.getType().getShape(), view.getSizes(),
                          view.getContext())[dim];
  if (auto cast = dyn_cast_if_present<memref::ReinterpretCastOp>(op))
    return cast.getMixedSizes()[dim];
  if (auto view = dyn_cast_if_present<memref::SubViewOp>(op))
    return view.getMixedSizes()[getKeptDims(view)[dim]];
  return nullptr;
}

Value LaunchScope::getUpperBound(OpFoldResult size) {
  if (std::optional<int64_t> fixed = getConstantIntValue(size))
    return constant(*fixed);
  auto value = cast<Value>(size);
  if (isComputable(value))
    return compute(value);
  if (auto dim = value.getDefiningOp<memref::DimOp>())
    if (std::optional<int64_t> index = dim.getConstantIndex())
      if (OpFoldResult traced = traceSize(dim.getSource(), *index))
        return getUpperBound(traced);
  FailureOr<int64_t> bound = ValueBoundsConstraintSet::computeConstantBound(
      presburger::BoundType::UB, value, nullptr, /*closedUB=*/true);
  if (succeeded(bound))
    return constant(*bound);

  // A ragged tile. Any term of a minimum bounds it, and all of a maximum do.
  Operation *op = value.getDefiningOp();
  bool isMinimum = isa_and_nonnull<affine::AffineMinOp, arith::MinSIOp>(op);
  if (!isMinimum && !isa_and_nonnull<affine::AffineMaxOp, arith::MaxSIOp>(op))
    return nullptr;
  auto terms = op->getAttrOfType<AffineMapAttr>("map");
  AffineMap map = terms ? terms.getValue() : builder.getMultiDimIdentityMap(2);
  Value most;
  for (unsigned i = 0; i < map.getNumResults(); ++i) {
    Value term = getTermBound(map.getSubMap(i), op->getOperands());
    if (isMinimum == bool(term))
      return term;
    if (term)
      most = most ? apply<arith::MaxSIOp>(most, term) : term;
  }
  return most;
}

Value LaunchScope::getTermBound(AffineMap term, SmallVector<Value> operands) {
  affine::canonicalizeMapAndOperands(&term, &operands);
  if (llvm::all_of(operands, [&](Value v) { return isComputable(v); }))
    return affine::AffineApplyOp::create(
        builder, term,
        llvm::map_to_vector(operands, [&](Value v) { return compute(v); }));
  return isa<AffineDimExpr, AffineSymbolExpr>(term.getResult(0))
             ? getUpperBound(operands.front())
             : nullptr;
}

Value LaunchScope::getProductBound(ArrayRef<OpFoldResult> sizes) {
  Value product = constant(1);
  for (OpFoldResult size : sizes) {
    Value bound = getUpperBound(size);
    if (!bound)
      return nullptr;
    product = apply<arith::MulIOp>(product,
                                   apply<arith::MaxSIOp>(bound, constant(0)));
  }
  return product;
}

Value LaunchScope::getAlignedBytes(Value count, Type element) {
  constexpr int64_t kAlignment = 16;
  int64_t width = element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 64;
  int64_t perUnit = kAlignment / int64_t(llvm::PowerOf2Ceil((width + 7) / 8));
  Value units = apply<arith::AddIOp>(
      apply<arith::DivUIOp>(count, constant(perUnit)), constant(1));
  return apply<arith::MulIOp>(units, constant(kAlignment));
}
