#include "sources/mutation/Mutant.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

Mutant::Mutant(ModuleOp module, Operation *function, const Case &parent,
               Choices &choices)
    : module(module), function(function), pipeline(parent.pipeline),
      isRun(!parent.isOnlyCompiled), choices(choices),
      builder(function->getLoc(), function) {
  llvm::append_range(args, parent.getArgs());
  args.resize(getBody().getNumArguments(), "_");
}

OpOperand *Mutant::pickUse(function_ref<bool(OpOperand &)> accepts) {
  SmallVector<OpOperand *> uses;
  getBody().walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (accepts(use))
        uses.push_back(&use);
  });
  return uses.empty() ? nullptr : choices.pick(uses);
}

Value Mutant::pickValue(Operation *user, function_ref<bool(Value)> accepts) {
  SmallVector<Value> values;
  for (Operation *op = user; op != function; op = op->getParentOp()) {
    llvm::append_range(values, op->getBlock()->getArguments());
    for (Operation *earlier = op->getPrevNode(); earlier;
         earlier = earlier->getPrevNode())
      llvm::append_range(values, earlier->getResults());
  }
  llvm::erase_if(values, std::not_fn(accepts));
  return values.empty() ? nullptr : choices.pick(values);
}

int64_t Mutant::pickNear(int64_t number) {
  constexpr int64_t kLargest = 1 << 20, kSmall = 8;
  int64_t own = std::clamp<int64_t>(number, 0, kLargest);
  int64_t small = choices.between(1, kSmall);
  int64_t other = choices.pick<int64_t>(
      {own + 1, own - 1, own * 2, own / 2, 1, 2, small, small});
  return other == number || other < 0 ? own + 1 : other;
}

Value Mutant::addArgument(Type type, std::string entry) {
  args.push_back(std::move(entry));
  return getBody().addArgument(type, function->getLoc());
}

void Mutant::returnToo(Value value) const {
  Operation &exit = getBody().back();
  exit.insertOperands(exit.getNumOperands(), value);
}

bool mutation::hasContents(Value value) {
  return !value.getDefiningOp<tensor::EmptyOp>();
}

llvm::SetVector<Value> mutation::listUsedValues(Operation *op) {
  llvm::SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  return used;
}

Value mutation::convert(Mutant &m, Value value, Type type) {
  // No op converts between two floats of one width.
  if (Type own = value.getType();
      own != type && isa<FloatType>(own) && isa<FloatType>(type) &&
      own.getIntOrFloatBitWidth() == type.getIntOrFloatBitWidth())
    value = convert(m, value, m.builder.getF32Type());
  return convertScalarToDtype(m.builder, m.builder.getLoc(), value, type,
                              /*isUnsignedCast=*/false);
}

Value mutation::createSum(Mutant &m, Value lhs, Value rhs) {
  rhs = convert(m, rhs, lhs.getType());
  if (isa<FloatType>(lhs.getType()))
    return arith::AddFOp::create(m.builder, lhs, rhs);
  return arith::AddIOp::create(m.builder, lhs, rhs);
}
