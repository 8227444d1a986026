#include "bench/Edits.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace forall;
using Random = std::mt19937_64;

static int64_t pickStep(Random &random) { return random() % 2 ? 1 : -1; }

/// Adds one to the integer `operand`, or takes one from it.
static void nudge(OpOperand &operand, Random &random) {
  Operation *user = operand.getOwner();
  if (isa<scf::InParallelOp>(user->getParentOp()))
    user = user->getParentOp();
  ImplicitLocOpBuilder builder(user->getLoc(), user);
  Value step = arith::ConstantOp::create(
      builder,
      builder.getIntegerAttr(operand.get().getType(), pickStep(random)));
  operand.set(arith::AddIOp::create(builder, operand.get(), step));
}

/// Nudges one entry of a list of `op`. The attribute `name` has its constants,
/// and `dynamic` the rest.
static bool nudgeList(Operation *op, StringRef name, OperandRange dynamic,
                      Random &random) {
  auto constants = op->getAttrOfType<DenseI64ArrayAttr>(name);
  if (!constants || constants.empty())
    return false;
  SmallVector<int64_t> list(constants.asArrayRef());
  int64_t &entry = list[random() % list.size()];
  if (ShapedType::isDynamic(entry)) {
    nudge(op->getOpOperand(dynamic.getBeginOperandIndex() +
                           random() % dynamic.size()),
          random);
    return true;
  }
  entry += entry ? pickStep(random) : 1;
  op->setAttr(name, DenseI64ArrayAttr::get(op->getContext(), list));
  return true;
}

static bool editOffset(Operation *op, Random &random) {
  auto slice = dyn_cast<OffsetSizeAndStrideOpInterface>(op);
  return slice && nudgeList(op, "static_offsets", slice.getOffsets(), random);
}

static bool editBound(Operation *op, Random &random) {
  if (auto loop = dyn_cast<scf::ForallOp>(op))
    return nudgeList(op, loop.getStaticUpperBoundAttrName(),
                     loop.getDynamicUpperBound(), random);
  auto loop = dyn_cast<scf::ForOp>(op);
  if (loop)
    nudge(random() % 2 ? loop.getLowerBoundMutable()
                       : loop.getUpperBoundMutable(),
          random);
  return bool(loop);
}

/// Replaces an operand with another value of its type.
static bool editOperand(Operation *op, Random &random) {
  if (!op->getNumOperands())
    return false;
  OpOperand &operand = op->getOpOperand(random() % op->getNumOperands());
  DominanceInfo dominance;
  SmallVector<Value> others;
  auto consider = [&](ValueRange values) {
    for (Value value : values)
      if (value != operand.get() &&
          value.getType() == operand.get().getType() &&
          dominance.properlyDominates(value, op))
        others.push_back(value);
  };
  op->getParentOfType<func::FuncOp>().walk([&](Block *block) {
    consider(block->getArguments());
    for (Operation &other : *block)
      consider(other.getResults());
  });
  if (!others.empty())
    operand.set(others[random() % others.size()]);
  return !others.empty();
}

static bool editPredicate(Operation *op, Random &random) {
  if (!isa<arith::CmpIOp, arith::CmpFOp>(op))
    return false;
  uint64_t last = isa<arith::CmpIOp>(op)
                      ? arith::getMaxEnumValForCmpIPredicate()
                      : arith::getMaxEnumValForCmpFPredicate();
  auto old = op->getAttrOfType<IntegerAttr>("predicate");
  op->setAttr("predicate",
              IntegerAttr::get(
                  old.getType(),
                  int64_t((old.getInt() + 1 + random() % last) % (last + 1))));
  return true;
}

static bool editConstant(Operation *op, Random &random) {
  auto constant = dyn_cast<arith::ConstantOp>(op);
  if (!constant || op->use_empty())
    return false;
  int64_t step = pickStep(random);
  if (auto integer = dyn_cast<IntegerAttr>(constant.getValue()))
    constant.setValueAttr(
        IntegerAttr::get(integer.getType(), step > 0 ? integer.getValue() + 1
                                                     : integer.getValue() - 1));
  else if (auto real = dyn_cast<FloatAttr>(constant.getValue()))
    constant.setValueAttr(FloatAttr::get(
        real.getType(),
        (real.getValue().isFinite() ? real.getValueAsDouble() : 0) +
            double(step)));
  else
    return false;
  return true;
}

/// Removes a barrier, and keeps the body of one that has a body.
static bool editBarrier(Operation *op, Random &) {
  if (!op->getName().getStringRef().contains("barrier"))
    return false;
  IRRewriter rewriter(op);
  SmallVector<Value> results = op->getOperands();
  if (op->getNumRegions()) {
    Block &body = op->getRegion(0).front();
    Operation *yield = body.getTerminator();
    rewriter.inlineBlockBefore(&body, op, results);
    results = yield->getOperands();
    rewriter.eraseOp(yield);
  }
  rewriter.replaceOp(op, results);
  return true;
}

ArrayRef<Edit> forall::getEdits() {
  static const Edit edits[] = {
      {"offset", editOffset},     {"bound", editBound},
      {"operand", editOperand},   {"predicate", editPredicate},
      {"constant", editConstant}, {"barrier", editBarrier}};
  return edits;
}

bool forall::applyEdit(const Edit &edit, func::FuncOp function,
                       Random &random) {
  SmallVector<Operation *> ops;
  function.getBody().walk([&](Operation *op) { ops.push_back(op); });
  llvm::shuffle(ops.begin(), ops.end(), random);
  return llvm::any_of(ops,
                      [&](Operation *op) { return edit.apply(op, random); });
}
