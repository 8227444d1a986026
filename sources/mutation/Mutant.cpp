#include "sources/mutation/Mutant.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

bool mutation::isEditable(Operation *op) {
  return llvm::is_contained({"func.func", "util.func"},
                            op->getName().getStringRef()) &&
         op->getNumRegions() == 1 && op->getRegion(0).hasOneBlock() &&
         !op->getRegion(0).front().empty();
}

Mutant::Mutant(ModuleOp module, Operation *function, const Case &parent,
               Choices &choices)
    : module(module), function(function), pipeline(parent.pipeline),
      choices(choices), builder(function->getLoc(), function) {
  if (auto directives = llvm::expectedToOptional(parent.parseDirectives());
      directives && directives->args)
    llvm::append_range(args, *directives->args);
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

void Mutant::updateSignature() {
  FunctionType type = builder.getFunctionType(
      getBody().getArgumentTypes(), getBody().back().getOperandTypes());
  if (auto known = dyn_cast<FunctionOpInterface>(function))
    return known.setType(type);
  NamedAttrList properties(dyn_cast_if_present<DictionaryAttr>(
      function->getPropertiesAsAttribute()));
  if (properties.set("function_type", TypeAttr::get(type)) !=
      TypeAttr::get(type))
    for (StringRef name : {"arg_attrs", "res_attrs", "tied_operands"})
      properties.erase(name);
  (void)function->setPropertiesFromAttribute(
      properties.getDictionary(builder.getContext()), nullptr);
}
