// The last touches to a reduced case, which make it read like a test.

#include "sources/Functions.h"
#include "sources/Parse.h"
#include "targets/Schedule.h"
#include "triage/Shrink.h"

#include "mlir/Dialect/Linalg/TransformOps/LinalgTransformOps.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace forall;

/// Has the schedule find by its name each op that it finds by a mark. Later
/// steps make more ops of a name, so this is done ahead of them all.
static void matchByName(ModuleOp module) {
  transform::NamedSequenceOp schedule = findSchedule(module);
  if (!schedule)
    return;
  auto builder = ImplicitLocOpBuilder::atBlockBegin(
      schedule.getLoc(), &schedule.getBody().front());
  DenseMap<Operation *, Value> handles;
  for (auto match : llvm::to_vector(schedule.getOps<transform::MatchOp>())) {
    DictionaryAttr marks = match.getOpAttrsAttr();
    SmallVector<Operation *> marked, namesakes;
    module.walk([&](Operation *op) {
      if (marks && marks.size() == 1 && op->hasAttr(marks.begin()->getName()))
        marked.push_back(op);
    });
    if (marked.size() != 1 || !isa<transform::AnyOpType>(match.getType()))
      continue;
    if (!handles.contains(marked[0])) {
      module.walk([&](Operation *op) {
        if (op->getName() == marked[0]->getName())
          namesakes.push_back(op);
      });
      Operation *source =
          transform::MatchOp::create(builder, schedule.getArgument(0),
                                     marked[0]->getName().getStringRef());
      if (namesakes.size() > 1)
        source = transform::SplitHandleOp::create(builder, source->getResult(0),
                                                  int64_t(namesakes.size()));
      for (auto [op, handle] : llvm::zip_equal(namesakes, source->getResults()))
        handles[op] = handle;
    }
    match.getResult().replaceAllUsesWith(handles[marked[0]]);
    match.erase();
    builder.setInsertionPointToStart(&schedule.getBody().front());
  }
}

/// Drops the marks that no schedule asks for.
static void dropMarks(ModuleOp module) {
  llvm::StringSet<> wanted;
  module.walk([&](transform::MatchOp match) {
    if (DictionaryAttr marks = match.getOpAttrsAttr())
      for (NamedAttribute mark : marks)
        wanted.insert(mark.getName());
  });
  for (func::FuncOp function : getFunctions(module))
    function.walk([&](Operation *op) {
      for (NamedAttribute mark : op->getDiscardableAttrDictionary())
        if (op->isRegistered() && isa<UnitAttr>(mark.getValue()) &&
            !wanted.contains(mark.getName()))
          op->removeDiscardableAttr(mark.getName());
    });
}

static void shareConstants(ModuleOp module) {
  for (Operation *function : listEditable(module)) {
    DenseMap<Attribute, Value> shared;
    auto builder = OpBuilder::atBlockBegin(&function->getRegion(0).front());
    SmallVector<arith::ConstantOp> constants;
    function->walk([&](arith::ConstantOp op) {
      if (Operation *scope =
              op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>();
          scope->isAncestor(function))
        constants.push_back(op);
    });
    for (arith::ConstantOp op : constants) {
      Value &first = shared[op.getValue()];
      first = first ? first : builder.clone(*op)->getResult(0);
      op.replaceAllUsesWith(first);
    }
    for (arith::ConstantOp op : constants)
      op.erase();
  }
}

/// The name that a function had in its test says nothing of what is left of it.
static void renameFunction(ModuleOp module) {
  SmallVector<Operation *> functions = listUncalled(module);
  if (functions.size() == 1 && !SymbolTable::lookupSymbolIn(module, "f"))
    setProperty(functions.front(), SymbolTable::getSymbolAttrName(),
                StringAttr::get(module.getContext(), "f"));
}

/// Takes the functions out of a module that is inside `module`.
static void unwrapPayload(ModuleOp module) {
  for (ModuleOp inner : llvm::to_vector(module.getOps<ModuleOp>())) {
    if (holdsOnlySequences(inner) || !inner->getDiscardableAttrs().empty())
      continue;
    module.getBody()->getOperations().splice(inner->getIterator(),
                                             inner.getBody()->getOperations());
    inner.erase();
  }
  module.setSymName(std::nullopt);
}

void forall::tidyCase(MLIRContext &context, std::string text, TryText keep) {
  for (auto *touch :
       {unwrapPayload, matchByName, dropMarks, shareConstants, renameFunction})
    if (std::string candidate = rewriteCase(context, text, touch);
        !candidate.empty() && keep(candidate))
      text = std::move(candidate);
  // The sizes in an encoding only guide its tiles, and may no longer fit.
  std::string open;
  StringRef rest = text;
  for (constexpr StringRef kSizes = "iteration_sizes = [";
       rest.contains(kSizes);) {
    auto [before, after] = rest.split(kSizes);
    StringRef sizes = after.take_until([](char c) { return c == ']'; });
    open += (before + kSizes +
             joined(SmallVector<StringRef>(sizes.count(',') + 1, "?")))
                .str();
    rest = after.drop_front(sizes.size());
  }
  if (!open.empty())
    keep(open + rest.str());
}
