// Finds the loops that do not run for given arguments.

#include "triage/Traits.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"

using namespace mlir;
using namespace forall;

namespace {
/// Folds an integer that follows from constants and from the arguments.
struct Folder {
  ArrayRef<Tensor> arguments;

  const Tensor *findArgument(Value value) const {
    auto argument = dyn_cast<BlockArgument>(value);
    return argument && isa<func::FuncOp>(argument.getOwner()->getParentOp()) &&
                   argument.getArgNumber() < arguments.size()
               ? &arguments[argument.getArgNumber()]
               : nullptr;
  }

  /// Null for each that is not known.
  SmallVector<Attribute> foldAll(ValueRange values) const {
    return llvm::map_to_vector(values, [&](Value value) -> Attribute {
      std::optional<int64_t> number = fold(value);
      return number ? IntegerAttr::get(value.getType(), *number) : nullptr;
    });
  }

  std::optional<int64_t> fold(AffineMap map, ValueRange operands) const {
    SmallVector<Attribute> results;
    if (failed(map.constantFold(foldAll(operands), results)) ||
        results.size() != 1)
      return std::nullopt;
    return getConstantIntValue(results.front());
  }

  std::optional<int64_t> fold(affine::AffineBound bound) const {
    return fold(bound.getMap(), bound.getOperands());
  }

  std::optional<int64_t> fold(OpFoldResult bound) const {
    auto value = dyn_cast<Value>(bound);
    if (!value || !value.getType().isIntOrIndex())
      return getConstantIntValue(bound);
    if (const Tensor *given = findArgument(value);
        given && given->cells.size() == 1)
      return int64_t(given->cells.front().bits);
    if (auto apply = value.getDefiningOp<affine::AffineApplyOp>())
      return fold(apply.getMap(), apply.getOperands());
    if (auto dim = value.getDefiningOp<ShapedDimOpInterface>()) {
      const Tensor *given = findArgument(dim.getShapedValue());
      std::optional<int64_t> which = fold(dim.getDimension());
      if (given && which && size_t(*which) < given->shape.size())
        return given->shape[*which];
    }
    return getConstantIntValue(value);
  }

  template <typename Bound>
  bool isEmpty(Bound lower, Bound upper) const {
    std::optional<int64_t> start = fold(lower), end = fold(upper);
    return start && end && *end <= *start;
  }
};
} // namespace

bool forall::hasNoIterations(Operation *op, ArrayRef<Tensor> arguments) {
  Folder folder{arguments};
  if (auto loop = dyn_cast<affine::AffineForOp>(op))
    return folder.isEmpty(loop.getLowerBound(), loop.getUpperBound());
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  std::optional<SmallVector<OpFoldResult>> starts, ends;
  if (loop) {
    starts = loop.getLoopLowerBounds();
    ends = loop.getLoopUpperBounds();
  }
  if (starts && ends)
    for (auto [start, end] : llvm::zip_equal(*starts, *ends))
      if (folder.isEmpty(start, end))
        return true;
  return false;
}
