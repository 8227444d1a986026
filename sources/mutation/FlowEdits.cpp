// Edits of which ops there are, and of what uses them.

#include "sources/mutation/Mutant.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

static bool isNumber(Type type) { return type.isSignlessIntOrFloat(); }

static bool hasContents(Value value) {
  return !value.getDefiningOp<tensor::EmptyOp>();
}

static bool isComputedTensor(Value value) {
  return isa<RankedTensorType>(value.getType()) && isa<OpResult>(value) &&
         hasContents(value);
}

static void returnToo(Mutant &m, Value value) {
  Operation &exit = m.getBody().back();
  exit.insertOperands(exit.getNumOperands(), value);
}

bool mutation::returnMore(Mutant &m) {
  Operation *exit = &m.getBody().back();
  Value value = m.pickValue(exit, [&](Value own) {
    return isComputedTensor(own) &&
           !llvm::is_contained(exit->getOperands(), own);
  });
  if (value)
    returnToo(m, value);
  return bool(value);
}

bool mutation::rewire(Mutant &m) {
  OpOperand *use = m.pickUse([](OpOperand &own) {
    return isa<ShapedType>(own.get().getType()) &&
           !(isa<tensor::ParallelInsertSliceOp>(own.getOwner()) &&
             own.getOperandNumber() > 0);
  });
  if (!use)
    return false;
  Value old = use->get();
  Value other = m.pickValue(use->getOwner(), [&](Value value) {
    return value != old && value.getType() == old.getType() &&
           (hasContents(value) || !hasContents(old));
  });
  if (!other && !cast<ShapedType>(old.getType()).hasStaticShape())
    return false;
  use->set(other ? other : m.addArgument(old.getType()));
  return true;
}

static llvm::SetVector<Value> listUsedValues(Operation *op) {
  llvm::SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  return used;
}

/// Whether `op` is worth more than a scalar.
static bool isSubstantial(Operation *op) {
  return !op->mightHaveTrait<OpTrait::IsTerminator>() &&
         !isa<tensor::EmptyOp, tensor::DimOp, arith::ConstantOp>(op) &&
         (op->getNumRegions() ||
          llvm::any_of(op->getOperandTypes(), llvm::IsaPred<ShapedType>));
}

bool mutation::reorder(Mutant &m) {
  auto findPlace = [](Operation *op) -> Operation * {
    llvm::SetVector<Value> used = listUsedValues(op);
    for (Operation *earlier = op->getPrevNode(); earlier;
         earlier = earlier->getPrevNode()) {
      if (llvm::any_of(earlier->getResults(),
                       [&](Value result) { return used.contains(result); }))
        break;
      if (isSubstantial(earlier))
        return earlier;
    }
    return nullptr;
  };
  Operation *op = m.pickOp(
      [&](Operation *own) { return isSubstantial(own) && findPlace(own); });
  if (op)
    op->moveBefore(findPlace(op));
  return op;
}

/// Has a later op use `value` in place of one like it, or else returns it.
static void putToUse(Mutant &m, Value value) {
  Operation *own = value.getDefiningOp();
  OpOperand *use = m.pickUse([&](OpOperand &other) {
    Operation *user = own->getBlock()->findAncestorOpInBlock(*other.getOwner());
    return other.get().getType() == value.getType() && user &&
           own->isBeforeInBlock(user);
  });
  if (use && (own->getBlock() != &m.getBody() || m.choices.chance(60)))
    use->set(value);
  else if (own->getBlock() == &m.getBody() &&
           !isa<BaseMemRefType>(value.getType()))
    returnToo(m, value);
}

/// Inserts a copy of `op` that a schedule's marks do not name.
static Operation *insertCopy(Mutant &m, Operation *op, IRMapping &values) {
  Operation *copy = m.builder.clone(*op, values);
  copy->walk([](Operation *inner) {
    for (NamedAttribute mark : inner->getDiscardableAttrDictionary())
      if (isa<UnitAttr>(mark.getValue()))
        inner->removeDiscardableAttr(mark.getName());
  });
  if (copy->getNumResults())
    putToUse(m, copy->getResult(m.choices.below(copy->getNumResults())));
  return copy;
}

bool mutation::repeatOp(Mutant &m) {
  Operation *op = m.pickOp([](Operation *own) {
    return isSubstantial(own) && !isa<tensor::ParallelInsertSliceOp>(own) &&
           !isa<linalg::LinalgOp>(own->getParentOp());
  });
  if (!op)
    return false;
  IRMapping values;
  // It goes on from the result, where it can.
  for (Value operand : op->getOperands())
    if (op->getNumResults() && operand.getType() == op->getResultTypes()[0] &&
        m.choices.chance(50))
      values.map(operand, op->getResult(0));
  m.builder.setInsertionPointAfter(op);
  insertCopy(m, op, values);
  return true;
}

bool mutation::splice(Mutant &m) {
  Operation *donor = m.getDonor();
  if (!donor)
    return false;
  auto canBeGiven = [](Value value) {
    auto shaped = dyn_cast<ShapedType>(value.getType());
    return value.getDefiningOp<arith::ConstantOp>() ||
           (shaped ? shaped.hasStaticShape() : isNumber(value.getType()));
  };
  auto pieces = llvm::filter_to_vector(
      llvm::make_pointer_range(donor->getRegion(0).front()),
      [&](Operation *op) {
        return isSubstantial(op) &&
               llvm::all_of(listUsedValues(op), canBeGiven);
      });
  if (pieces.empty())
    return false;
  Operation *piece = m.choices.pick(pieces);
  Operation *next =
      m.pickOp([&](Operation *op) { return op->getBlock() == &m.getBody(); });
  if (m.choices.chance(50))
    next = &m.getBody().back();
  m.builder.setInsertionPoint(next);
  IRMapping values;
  for (Value used : listUsedValues(piece)) {
    Value own = m.pickValue(next, [&](Value value) {
      return value.getType() == used.getType() && hasContents(value);
    });
    if (used.getDefiningOp<arith::ConstantOp>())
      m.builder.clone(*used.getDefiningOp(), values);
    else
      values.map(used, own ? own : m.addArgument(used.getType()));
  }
  insertCopy(m, piece, values);
  return true;
}

namespace {
/// Each way gives a tensor like `x` that is computed from it.
struct LayerWriter {
  Value empty(ArrayRef<int64_t> shape) const {
    return tensor::EmptyOp::create(b, shape, type.getElementType());
  }
  Value zero() const {
    return arith::ConstantOp::create(b, b.getZeroAttr(type.getElementType()));
  }
  Value slice(Value source, int64_t offset, int64_t stride) const {
    SmallVector<OpFoldResult> offsets(type.getRank(), b.getIndexAttr(0)),
        strides(type.getRank(), b.getIndexAttr(1));
    offsets[dim] = b.getIndexAttr(offset);
    strides[dim] = b.getIndexAttr(stride);
    return tensor::ExtractSliceOp::create(
        b, source, offsets,
        getAsIndexOpFoldResult(b.getContext(), type.getShape()), strides);
  }

  Value add() const {
    Value other = m.addArgument(type);
    return linalg::AddOp::create(b, ValueRange{x, other},
                                 empty(type.getShape()))
        .getResult(0);
  }
  Value transposeTwice() const {
    SmallVector<int64_t> order = m.choices.permutation(type.getRank());
    Value turned =
        linalg::TransposeOp::create(
            b, x, empty(applyPermutation(type.getShape(), order)), order)
            ->getResult(0);
    return linalg::TransposeOp::create(b, turned, empty(type.getShape()),
                                       invertPermutationVector(order))
        ->getResult(0);
  }
  Value padAndSlice() const {
    SmallVector<OpFoldResult> low(type.getRank(), b.getIndexAttr(0)),
        high = low;
    low[dim] = b.getIndexAttr(m.choices.below(3));
    high[dim] = b.getIndexAttr(1);
    Value padded = tensor::PadOp::create(b, Type(), x, low, high, zero());
    return slice(padded, m.choices.below(2), 1);
  }
  Value doubleAndStride() const {
    return slice(tensor::ConcatOp::create(b, dim, ValueRange{x, x}),
                 m.choices.below(2), 2);
  }
  Value packAndUnpack() const {
    OpFoldResult tile = b.getIndexAttr(m.choices.between(1, 4));
    Value packed =
        linalg::PackOp::create(b, x,
                               linalg::PackOp::createDestinationTensor(
                                   b, b.getLoc(), x, tile, dim, {}),
                               dim, tile, zero())
            ->getResult(0);
    return linalg::UnPackOp::create(b, packed, empty(type.getShape()), dim,
                                    tile)
        ->getResult(0);
  }
  Value flattenAndBack() const {
    auto all = llvm::to_vector<2>(llvm::seq(type.getRank()));
    return tensor::ExpandShapeOp::create(
        b, type, tensor::CollapseShapeOp::create(b, x, all), all);
  }

  Mutant &m;
  ImplicitLocOpBuilder &b;
  Value x;
  RankedTensorType type;
  int64_t dim;
};
} // namespace

bool mutation::addLayer(Mutant &m) {
  OpOperand *use = m.pickUse([](OpOperand &own) {
    auto type = dyn_cast<RankedTensorType>(own.get().getType());
    return type && type.hasStaticShape() && type.getRank() &&
           type.getNumElements() && !type.getEncoding() &&
           isNumber(type.getElementType()) && hasContents(own.get()) &&
           !isa<tensor::ParallelInsertSliceOp>(own.getOwner());
  });
  if (!use)
    return false;
  auto type = cast<RankedTensorType>(use->get().getType());
  m.builder.setInsertionPoint(use->getOwner());
  LayerWriter writer{m, m.builder, use->get(), type,
                     m.choices.below(type.getRank())};
  using Way = Value (LayerWriter::*)() const;
  Way way = m.choices.pick<Way>(
      {&LayerWriter::add, &LayerWriter::add, &LayerWriter::transposeTwice,
       &LayerWriter::padAndSlice, &LayerWriter::doubleAndStride,
       &LayerWriter::packAndUnpack,
       type.getRank() > 1 ? &LayerWriter::flattenAndBack : &LayerWriter::add});
  use->set((writer.*way)());
  return true;
}
