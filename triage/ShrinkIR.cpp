#include "triage/Shrink.h"

#include "check/CaseRunner.h"
#include "targets/Diagnostics.h"
#include "targets/Schedule.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace forall;

/// Carries an argument's ARGS entry along while arguments come and go.
static constexpr StringLiteral kArgsAttr = "fuzz.args";

/// An edit changes `op` in its `choice`th way, or returns false if it has none.
using Edit = bool (*)(Operation *op, unsigned choice);

static bool dropFunction(Operation *op, unsigned choice) {
  if (choice || !isa<func::FuncOp>(op))
    return false;
  op->erase();
  return true;
}

/// Drops one result, or returns an earlier value in its place.
static bool dropReturned(Operation *op, unsigned choice) {
  auto function = dyn_cast<func::FuncOp>(op->getParentOp());
  if (!isa<func::ReturnOp>(op) || !function.getBody().hasOneBlock())
    return false;
  if (choice < op->getNumOperands()) {
    op->eraseOperand(choice);
  } else {
    SmallVector<std::pair<OpOperand *, Value>> swaps;
    for (OpOperand &use : op->getOpOperands())
      if (Operation *source = use.get().getDefiningOp())
        for (Value operand : source->getOperands())
          if (operand.getDefiningOp() && isa<TensorType>(operand.getType()))
            swaps.emplace_back(&use, operand);
    choice -= op->getNumOperands();
    if (choice >= swaps.size())
      return false;
    swaps[choice].first->set(swaps[choice].second);
  }
  function.setType(FunctionType::get(
      op->getContext(), function.getArgumentTypes(), op->getOperandTypes()));
  function.removeResAttrsAttr();
  return true;
}

/// Whether `value` depends on the accumulator of the reduction that it is in.
static bool dependsOnAccumulator(Value value, linalg::LinalgOp reduction) {
  if (Operation *op = value.getDefiningOp())
    return op->getParentOp() == reduction &&
           llvm::any_of(op->getOperands(), [&](Value operand) {
             return dependsOnAccumulator(operand, reduction);
           });
  return llvm::is_contained(reduction.getRegionOutputArgs(), value);
}

static Value buildOne(OpBuilder &builder, Location loc, Type type) {
  return arith::ConstantOp::create(builder, loc, builder.getOneAttr(type));
}

/// Makes a tileable op the plainest one, keeping the attributes that a schedule
/// may match it by.
static bool replaceByFill(Operation *op, unsigned choice) {
  auto style = dyn_cast<DestinationStyleOpInterface>(op);
  if (choice || !style || !isa<TilingInterface>(op) ||
      isa<linalg::FillOp>(op) || op->getNumResults() != 1 ||
      !getElementTypeOrSelf(op->getResult(0)).isIntOrIndexOrFloat())
    return false;
  OpBuilder builder(op);
  Value init = style.getDpsInits().front();
  auto fill = linalg::FillOp::create(
      builder, op->getLoc(),
      buildOne(builder, op->getLoc(), getElementTypeOrSelf(init)), init);
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    if (isa<UnitAttr>(attribute.getValue()))
      fill->setAttr(attribute.getName(), attribute.getValue());
  op->replaceAllUsesWith(fill);
  op->erase();
  return true;
}

/// Erases an op, and gives its users one of its operands, a new argument or a
/// constant.
static bool bypass(Operation *op, unsigned choice) {
  auto function = op->getParentOfType<func::FuncOp>();
  auto structured = dyn_cast<linalg::LinalgOp>(op->getParentOp());
  if (op->hasTrait<OpTrait::IsTerminator>() ||
      op->hasTrait<OpTrait::ConstantLike>() ||
      (structured && !isa<linalg::GenericOp>(structured)) ||
      (!function && !op->getParentOfType<transform::NamedSequenceOp>()))
    return false;
  // A step that is handed the whole module does something else than before.
  auto isRoot = [&](Value value) {
    return !function && isa<BlockArgument>(value);
  };
  if (structured && structured.getNumReductionLoops() &&
      llvm::any_of(op->getResults(), [&](Value result) {
        return dependsOnAccumulator(result, structured);
      }))
    return false;
  if (op->use_empty()) {
    if (choice == 0)
      op->erase();
    return choice == 0;
  }

  for (OpResult result : op->getResults()) {
    if (result.use_empty())
      continue;
    llvm::SetVector<Value> candidates;
    for (Value operand : llvm::reverse(op->getOperands()))
      if (operand.getType() == result.getType() && !isRoot(operand))
        candidates.insert(operand);
    if (auto type = dyn_cast<RankedTensorType>(result.getType());
        function && type && op->getParentOp() == function) {
      // A dynamic shape is borrowed from an argument of the same type.
      auto *like = llvm::find_if(function.getArguments(), [&](Value argument) {
        return argument.getType() == type;
      });
      bool hasShape =
          type.hasStaticShape() || like != function.getArguments().end();
      if (hasShape && choice-- == 0) {
        unsigned number = function.getNumArguments();
        DictionaryAttr attributes =
            type.hasStaticShape()
                ? nullptr
                : function.getArgAttrDict(like->getArgNumber());
        (void)function.insertArgument(number, type, attributes, op->getLoc());
        result.replaceAllUsesWith(function.getArgument(number));
        return true;
      }
    }
    // A body that computes from constants alone is no ordinary program.
    if (structured && candidates.empty() &&
        result.getType().isIntOrIndexOrFloat() && choice-- == 0) {
      OpBuilder builder(op);
      result.replaceAllUsesWith(
          buildOne(builder, op->getLoc(), result.getType()));
      return true;
    }
    if (choice < candidates.size()) {
      result.replaceAllUsesWith(candidates[choice]);
      if (op->use_empty())
        op->erase();
      return true;
    }
    choice -= candidates.size();
  }
  return false;
}

/// Drops an input that the body ignores, or a result that nothing uses.
static bool dropGenericOperand(Operation *op, unsigned choice) {
  auto generic = dyn_cast<linalg::GenericOp>(op);
  if (!generic || !generic.hasPureTensorSemantics())
    return false;
  SmallVector<OpOperand *> unused;
  for (OpOperand &use : op->getOpOperands())
    if (generic.isDpsInit(&use)
            ? op->getNumResults() > 1 &&
                  generic.getTiedOpResult(&use).use_empty()
            : generic.getMatchingBlockArgument(&use).use_empty())
      unused.push_back(&use);
  if (choice >= unused.size())
    return false;
  unsigned number = unused[choice]->getOperandNumber();
  SmallVector<Value> inputs = generic.getInputs(), inits = generic.getOutputs();
  SmallVector<Value> results = op->getResults();
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  Block *body = generic.getBody();
  maps.erase(maps.begin() + number);
  if (number < inputs.size()) {
    inputs.erase(inputs.begin() + number);
  } else {
    size_t position = number - inputs.size();
    inits.erase(inits.begin() + position);
    results.erase(results.begin() + position);
    body->getTerminator()->eraseOperand(position);
    for (Operation &inner : llvm::make_early_inc_range(llvm::reverse(*body)))
      if (isOpTriviallyDead(&inner))
        inner.erase();
  }
  if (!body->getArgument(number).use_empty())
    return true;
  body->eraseArgument(number);
  OpBuilder builder(op);
  auto smaller = linalg::GenericOp::create(
      builder, op->getLoc(), ValueRange(inits).getTypes(), inputs, inits, maps,
      generic.getIteratorTypesArray());
  smaller->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  smaller->removeDiscardableAttr("linalg.memoized_indexing_maps");
  smaller.getRegion().takeBody(generic.getRegion());
  for (auto [from, to] : llvm::zip_equal(results, smaller.getResults()))
    from.replaceAllUsesWith(to);
  op->erase();
  return true;
}

static constexpr Edit kEdits[] = {dropFunction, dropReturned, bypass,
                                  replaceByFill, dropGenericOperand};

static bool isDead(Operation *op) {
  if (!op->use_empty() ||
      (!op->getNumResults() && !isa<LoopLikeOpInterface>(op)))
    return false;
  auto step = dyn_cast<transform::TransformOpInterface>(op);
  return step ? !transform::doesModifyPayload(step) &&
                    !isa<transform::IncludeOp>(op)
              : isOpTriviallyDead(op);
}

/// Moves the ARGS line onto the arguments. Null if the text does not parse.
static OwningOpRef<ModuleOp> readCase(MLIRContext &context, const Case &input) {
  Outcome problem;
  OwningOpRef<ModuleOp> module = parseAnyDialect(context, input, problem);
  Directives directives =
      llvm::expectedToOptional(input.parseDirectives()).value_or(Directives());
  if (module && directives.args)
    for (func::FuncOp function : getEntryPoints(*module))
      if (fitsArgs(function, *directives.args))
        for (auto [number, entry] : llvm::enumerate(*directives.args))
          function.setArgAttr(number, kArgsAttr,
                              StringAttr::get(&context, entry));
  return module;
}

/// Removes what is unused, and prints the rest. Empty if it does not verify.
static std::string writeCase(ModuleOp module) {
  DiagnosticLog ignored(module.getContext());
  if (failed(verify(module)))
    return "";
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isDead(op))
      op->erase();
  });
  std::string text;
  for (func::FuncOp function : getEntryPoints(module)) {
    SmallVector<StringRef> entries;
    llvm::BitVector unused(function.getNumArguments());
    for (BlockArgument argument : function.getArguments()) {
      auto entry = dyn_cast_if_present<StringAttr>(
          function.removeArgAttr(argument.getArgNumber(), kArgsAttr));
      unused[argument.getArgNumber()] = argument.use_empty();
      if (!argument.use_empty())
        entries.push_back(entry ? entry.getValue() : "_");
    }
    (void)function.eraseArguments(unused);
    if (text.empty() &&
        llvm::any_of(entries, [](StringRef entry) { return entry != "_"; }))
      text = "// ARGS: " + joined(entries) + "\n";
  }
  if (!module->getAttrs().empty())
    return text + printIR(module);
  for (Operation &op : module)
    text += printIR(&op);
  return text;
}

std::string forall::rewriteCase(MLIRContext &context, StringRef text,
                                function_ref<void(ModuleOp)> edit) {
  OwningOpRef<ModuleOp> module = readCase(context, {"", text.str()});
  if (!module)
    return "";
  edit(*module);
  return writeCase(*module);
}

/// The ops of `module`, users before what they use.
static SmallVector<Operation *> listOps(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder, ReverseIterator>([&](Operation *op) {
    if (op != module)
      ops.push_back(op);
  });
  return ops;
}

bool forall::shrinkStructure(MLIRContext &context, std::string text,
                             TryText keep) {
  OwningOpRef<ModuleOp> current = readCase(context, {"", text});
  if (!current)
    return false;
  bool changed = false;
  auto attempt = [&](ModuleOp edited) {
    std::string candidate = writeCase(edited);
    if (candidate.empty() || candidate == text || !keep(candidate))
      return false;
    text = candidate;
    current = readCase(context, {"", text});
    return changed = true;
  };
  attempt(*OwningOpRef(current->clone()));

  OwningOpRef<ModuleOp> copy = current->clone();
  SmallVector<Operation *> ops = listOps(*copy);
  for (Edit edit : kEdits) {
    for (unsigned position = 0, choice = 0; position < ops.size();) {
      if (!edit(ops[position], choice)) {
        ++position;
        choice = 0;
        continue;
      }
      choice = attempt(*copy) ? 0 : choice + 1;
      copy = current->clone();
      ops = listOps(*copy);
    }
  }
  return changed;
}

CaseSize forall::measure(MLIRContext &context, const Case &input) {
  CaseSize size;
  OwningOpRef<ModuleOp> module = readCase(context, input);
  if (!module)
    return size;
  auto addType = [&](Type type) {
    if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
      for (int64_t dim : shaped.getShape())
        size.largestDim = std::max(size.largestDim, dim);
  };
  for (func::FuncOp function : getEntryPoints(*module)) {
    for (BlockArgument argument : function.getArguments()) {
      addType(argument.getType());
      auto entry = function.getArgAttrOfType<StringAttr>(
          argument.getArgNumber(), kArgsAttr);
      for (StringRef item : llvm::split(entry ? entry.getValue() : "", 'x'))
        if (int64_t dim = 0;
            llvm::to_integer(item, dim) && isa<ShapedType>(argument.getType()))
          size.largestDim = std::max(size.largestDim, dim);
    }
    function.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
      llvm::for_each(op->getResultTypes(), addType);
      size.ops += !op->hasTrait<OpTrait::IsTerminator>() &&
                  !op->hasTrait<OpTrait::ConstantLike>();
      return isa<linalg::LinalgOp, tensor::PadOp, tensor::GenerateOp>(op)
                 ? WalkResult::skip()
                 : WalkResult::advance();
    });
  }
  return size;
}
