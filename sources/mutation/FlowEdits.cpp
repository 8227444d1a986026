// Edits of which ops there are, and of what uses them.

#include "sources/mutation/Mutant.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

static bool isNumber(Type type) { return type.isSignlessIntOrFloat(); }

static bool isComputedTensor(Value value) {
  return isa<RankedTensorType>(value.getType()) && isa<OpResult>(value) &&
         hasContents(value);
}

bool mutation::returnMore(Mutant &m) {
  Operation *exit = &m.getBody().back();
  Value value = m.pickValue(exit, [&](Value own) {
    return isComputedTensor(own) &&
           !llvm::is_contained(exit->getOperands(), own);
  });
  if (value)
    m.returnToo(value);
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

/// Whether `op` is worth more than a scalar.
static bool isSubstantial(Operation *op) {
  return !isExit(op) &&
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
    m.returnToo(value);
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

bool mutation::leaveUnused(Mutant &m) {
  Operation &exit = m.getBody().back();
  if (exit.getNumOperands() > 1 && m.choices.chance(60)) {
    exit.eraseOperand(m.choices.below(exit.getNumOperands()));
    return true;
  }
  Operation *op = m.pickOp([](Operation *own) {
    return own->getNumResults() && !isa<linalg::LinalgOp>(own->getParentOp()) &&
           llvm::all_of(own->getResultTypes(), llvm::IsaPred<ShapedType>);
  });
  if (op)
    OpBuilder(op).clone(*op);
  return op;
}
