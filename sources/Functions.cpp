#include "sources/Functions.h"

#include "core/Pipeline.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace forall;

bool forall::isEditable(Operation *op) {
  return (isNamed(op, "func.func") || isNamed(op, "util.func")) &&
         op->getNumRegions() == 1 && op->getRegion(0).hasOneBlock() &&
         !op->getRegion(0).front().empty();
}

SmallVector<Operation *> forall::listEditable(ModuleOp module) {
  SmallVector<Operation *> functions;
  if (module)
    module->walk([&](Operation *op) {
      if (isEditable(op))
        functions.push_back(op);
    });
  return functions;
}

Operation *forall::findEditableAround(Operation *op) {
  Operation *parent = op->getParentOp();
  return !parent || isEditable(parent) ? parent : findEditableAround(parent);
}

bool forall::isReferenced(Operation *function, ModuleOp module) {
  Attribute name = findProperty(function, "sym_name");
  auto namesIt = [&](SymbolRefAttr symbol) {
    return WalkResult(success(symbol.getLeafReference() != name));
  };
  return module
      ->walk([&](Operation *op) {
        return WalkResult(
            success(op != function && isNamed(op, "hal.executable.export")
                        ? findProperty(op, "sym_name") != name
                        : !getProperties(op).walk(namesIt).wasInterrupted()));
      })
      .wasInterrupted();
}

static void setProperties(Operation *op, const NamedAttrList &properties) {
  (void)op->setPropertiesFromAttribute(
      properties.getDictionary(op->getContext()), nullptr);
}

void forall::setProperty(Operation *op, StringRef name, Attribute value) {
  NamedAttrList properties(getProperties(op));
  if (op->isRegistered() || !properties.get(name))
    return op->setAttr(name, value);
  properties.set(name, value);
  setProperties(op, properties);
}

void forall::updateSignature(Operation *function) {
  Block &body = function->getRegion(0).front();
  auto type = TypeAttr::get(FunctionType::get(function->getContext(),
                                              body.getArgumentTypes(),
                                              body.back().getOperandTypes()));
  if (findProperty(function, "function_type") == type)
    return;
  if (auto known = dyn_cast<FunctionOpInterface>(function))
    return known.setType(type.getValue());
  NamedAttrList properties(getProperties(function));
  properties.set("function_type", type);
  for (StringRef name : {"arg_attrs", "res_attrs", "tied_operands"})
    properties.erase(name);
  setProperties(function, properties);
}

void forall::adaptFunctions(ModuleOp module, StringRef pipeline) {
  std::set<std::string> kinds;
  for (const PipelinePass &pass : splitPipeline(pipeline))
    for (const std::string &anchor : pass.anchors)
      if (anchor == "func.func" || anchor == "util.func")
        kinds.insert(StringRef(anchor).split('.').first.str());
  SmallVector<Operation *> functions = listEditable(module);
  if (kinds.size() != 1 || llvm::any_of(functions, [&](Operation *function) {
        return isReferenced(function, module);
      }))
    return;
  const std::string &dialect = *kinds.begin();
  for (Operation *function : functions) {
    if (function->getName().getDialectNamespace() == dialect)
      continue;
    module.getContext()->allowUnregisteredDialects();
    module.getContext()->getOrLoadDialect("func");
    Operation &exit = function->getRegion(0).front().back();
    OperationState newExit(exit.getLoc(), dialect + ".return",
                           exit.getOperands(), {});
    OpBuilder(&exit).create(newExit);
    exit.erase();

    OperationState state(function->getLoc(), dialect + ".func");
    NamedAttrList properties;
    for (StringRef name : {"sym_name", "function_type"})
      properties.set(name, findProperty(function, name));
    state.propertiesAttr = properties.getDictionary(module.getContext());
    state.addAttributes(function->getDiscardableAttrDictionary().getValue());
    state.addRegion()->takeBody(function->getRegion(0));
    OpBuilder(function).create(state);
    function->erase();
  }
}

bool forall::isExit(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return op->hasTrait<OpTrait::IsTerminator>() ||
         (!op->isRegistered() && !op->getNextNode() &&
          (name.ends_with("return") || name.ends_with("yield") ||
           name.ends_with("_end")));
}

SmallVector<Operation *> forall::listUncalled(ModuleOp module) {
  return llvm::filter_to_vector(listEditable(module), [&](Operation *own) {
    return !isReferenced(own, module);
  });
}
