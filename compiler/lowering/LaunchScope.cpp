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

/// The size of dimension `dim` of `buffer`, from the op that set it.
static OpFoldResult traceSize(Value buffer, int64_t dim) {
  Operation *op = buffer.getDefiningOp();
  if (isa_and_nonnull<memref::CastOp, memref::MemorySpaceCastOp>(op))
    return traceSize(op->getOperand(0), dim);
  if (auto alloc = dyn_cast_if_present<memref::AllocOp>(op))
    return alloc.getMixedSizes()[dim];
  if (auto view = dyn_cast_if_present<memref::SubViewOp>(op)) {
    llvm::SmallBitVector dropped = view.getDroppedDims();
    for (auto [position, size] : llvm::enumerate(view.getMixedSizes()))
      if (!dropped[position] && dim-- == 0)
        return size;
  }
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

  // A ragged tile: any term of a minimum that the host knows is a bound.
  auto minimum = value.getDefiningOp<affine::AffineMinOp>();
  for (unsigned i = 0; minimum && i < minimum.getMap().getNumResults(); ++i) {
    AffineMap term = minimum.getMap().getSubMap(i);
    SmallVector<Value> operands = minimum.getOperands();
    affine::canonicalizeMapAndOperands(&term, &operands);
    if (llvm::all_of(operands, [&](Value v) { return isComputable(v); }))
      return affine::AffineApplyOp::create(
          builder, term,
          llvm::map_to_vector(operands, [&](Value v) { return compute(v); }));
  }
  return nullptr;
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
