#include "triage/Shrink.h"

#include "check/CaseRunner.h"
#include "sources/Conventions.h"
#include "sources/Functions.h"
#include "targets/Diagnostics.h"
#include "targets/Schedule.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace forall;

// An argument's location carries its ARGS entry along while arguments come and
// go.

static StringRef getEntry(Value argument) {
  auto entry = dyn_cast<NameLoc>(argument.getLoc());
  return entry ? entry.getName().strref() : "_";
}

static Value addArgument(Operation *function, Type type,
                         StringRef entry = "_") {
  Value argument = function->getRegion(0).addArgument(
      type, NameLoc::get(StringAttr::get(type.getContext(), entry)));
  updateSignature(function);
  return argument;
}

/// The functions that take their arguments from the ARGS line.
static SmallVector<Operation *> listEntries(ModuleOp module) {
  SmallVector<Operation *> entries =
      llvm::to_vector_of<Operation *>(getEntryPoints(module));
  for (Operation *function : listUncalled(module))
    if (!function->isRegistered())
      entries.push_back(function);
  return entries;
}

/// An edit changes `op` in its `choice`th way, or returns false if it has none.
using Edit = bool (*)(Operation *op, unsigned choice);

static bool dropFunction(Operation *op, unsigned choice) {
  if (choice || !isa<ModuleOp>(op->getParentOp()) ||
      isa<ModuleOp, transform::NamedSequenceOp>(op) || !op->use_empty())
    return false;
  op->erase();
  return true;
}

/// Drops one result, or returns an earlier value in its place.
static bool dropReturned(Operation *op, unsigned choice) {
  Operation *function = op->getParentOp();
  if (!isExit(op) || !isEditable(function))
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
  updateSignature(function);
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
template <bool NeedsValues>
static bool bypass(Operation *op, unsigned choice) {
  Operation *function = op->getParentOfType<func::FuncOp>();
  if (!function)
    function = findEditableAround(op);
  auto structured = dyn_cast<linalg::LinalgOp>(op->getParentOp());
  if (isExit(op) ||
      (op->hasTrait<OpTrait::ConstantLike>() && !op->use_empty()) ||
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
      if (operand.getType() == result.getType() && !isRoot(operand) &&
          !(structured && matchPattern(operand, m_Constant())))
        candidates.insert(operand);
    // What a region only passes on, as an empty mask does.
    for (Region &region : op->getRegions())
      if (region.hasOneBlock() && llvm::hasSingleElement(region.front()))
        for (Value passed : region.front().front().getOperands())
          if (passed.getType() == result.getType() &&
              passed.getParentRegion() != &region)
            candidates.insert(passed);
    if (Type type = result.getType();
        function && isEditable(function) &&
        (NeedsValues ? isa<RankedTensorType, VectorType>(type) &&
                           (op->getParentOp() == function ||
                            !op->getParentOp()->isRegistered())
                     : !structured && (isa<ShapedType>(type) ||
                                       type.isIntOrIndexOrFloat()))) {
      // A dynamic shape is borrowed from an argument of the same type.
      auto arguments = function->getRegion(0).getArguments();
      auto *like = llvm::find_if(arguments, [&](Value argument) {
        return argument.getType() == type;
      });
      if (choice-- == 0) {
        result.replaceAllUsesWith(addArgument(
            function, type, like == arguments.end() ? "_" : getEntry(*like)));
        if (op->use_empty())
          op->erase();
        return true;
      }
    }
    if (structured)
      for (Value input : structured.getRegionInputArgs())
        if (input.getType() == result.getType())
          candidates.insert(input);
    // A body that computes from constants alone is no ordinary program.
    if (structured && candidates.empty() &&
        !(structured.getNumReductionLoops() &&
          llvm::any_of(result.getUsers(),
                       [&](Operation *user) {
                         return user->getNumResults() &&
                                dependsOnAccumulator(user->getResult(0),
                                                     structured);
                       })) &&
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
  smaller->removeDiscardableAttr(
      linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
  smaller.getRegion().takeBody(generic.getRegion());
  for (auto [from, to] : llvm::zip_equal(results, smaller.getResults()))
    from.replaceAllUsesWith(to);
  op->erase();
  return true;
}

/// Puts the first body of a dispatch region, a branch or a loop in its place,
/// to run once.
template <bool NeedsValues>
static bool inlineBody(Operation *op, unsigned choice) {
  auto loop = dyn_cast<scf::ForOp>(op);
  if (choice ||
      !(isNamed(op, "flow.dispatch.region") ||
        (!NeedsValues && (loop || isa<scf::IfOp>(op)))) ||
      !op->getRegion(0).hasOneBlock())
    return false;
  Block &body = op->getRegion(0).front();
  if (body.empty() || body.back().getOperandTypes() != op->getResultTypes())
    return false;
  SmallVector<Value> arguments;
  if (loop) {
    arguments.push_back(loop.getLowerBound());
    llvm::append_range(arguments, loop.getInitArgs());
  }
  Operation &exit = body.back();
  IRRewriter rewriter(op);
  rewriter.inlineBlockBefore(&body, op, arguments);
  rewriter.replaceOp(op, exit.getOperands());
  exit.erase();
  return true;
}

/// Runs the first iteration of a parallel loop in its place.
static bool inlineForall(Operation *op, unsigned choice) {
  auto loop = dyn_cast<scf::ForallOp>(op);
  if (choice || !loop)
    return false;
  // MLIR takes the inserts for the results, one by one.
  SmallVector<Value> targets;
  for (Operation &yielding : loop.getTerminator().getYieldingOps()) {
    auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(yielding);
    targets.push_back(insert ? insert.getDest() : Value());
  }
  if (!llvm::equal(targets, loop.getRegionIterArgs()))
    return false;
  IRRewriter rewriter(op);
  scf::promote(rewriter, loop);
  return true;
}

/// Makes a dispatch a plain function, which takes what it loaded and returns
/// what it stored.
static bool dropInterface(Operation *function, unsigned choice) {
  if (choice || !isEditable(function) ||
      listNamed(function, "hal.interface.binding.subspan").empty())
    return false;
  Block &body = function->getRegion(0).front();
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(body))) {
    StringRef name = op.getName().getStringRef();
    if (name.ends_with("dispatch.tensor.store") ||
        name.ends_with(".store_to_buffer")) {
      body.back().insertOperands(0, op.getOperand(0));
      op.erase();
    } else if (name.ends_with("dispatch.tensor.load") ||
               name.ends_with(".load_from_buffer") ||
               name == "hal.interface.binding.subspan" ||
               name == "hal.interface.constant.load" ||
               name == "amdgpu.fat_raw_buffer_cast" ||
               name.ends_with(".workload.ordinal")) {
      if (isa<OpaqueType>(op.getResult(0).getType()) && !op.use_empty())
        continue;
      if (!op.use_empty())
        op.getResult(0).replaceAllUsesWith(
            addArgument(function, op.getResult(0).getType()));
      op.erase();
    }
  }
  updateSignature(function);
  return true;
}

static bool dropAttribute(Operation *op, unsigned choice) {
  ArrayRef<NamedAttribute> all = op->getDiscardableAttrDictionary().getValue();
  // A schedule may find the op by a unit attribute.
  auto others = llvm::filter_to_vector(
      all, [](NamedAttribute own) { return !isa<UnitAttr>(own.getValue()); });
  if (choice >= others.size() || isa<ModuleOp>(op))
    return false;
  op->removeDiscardableAttr(others[choice].getName());
  return true;
}

static constexpr Edit kEditsOfValues[] = {
    dropFunction,     dropInterface, dropReturned,      bypass<true>,
    inlineBody<true>, replaceByFill, dropGenericOperand};
static constexpr Edit kEditsOfBreakage[] = {
    dropFunction,  dropInterface,     dropReturned,
    bypass<false>, inlineBody<false>, inlineForall,
    dropAttribute, replaceByFill,     dropGenericOperand};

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
  if (!module)
    return nullptr;
  std::vector<std::string> args = input.getArgs();
  for (Operation *function : listEntries(*module)) {
    auto known = dyn_cast<func::FuncOp>(function);
    bool fits =
        !args.empty() &&
        (known ? fitsArgs(known, args)
               : args.size() == function->getRegion(0).getNumArguments());
    for (BlockArgument argument : function->getRegion(0).getArguments())
      argument.setLoc(NameLoc::get(StringAttr::get(
          &context, fits ? args[argument.getArgNumber()] : "_")));
  }
  return module;
}

/// Removes what is unused, and prints the rest. Empty if it does not verify.
static std::string writeCase(ModuleOp module, bool keepsDeadOps = false) {
  DiagnosticLog ignored(module.getContext());
  if (failed(verify(module)))
    return "";
  module.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (!keepsDeadOps && isDead(op))
      op->erase();
  });
  std::string text;
  for (Operation *function : listEntries(module)) {
    SmallVector<StringRef> entries;
    Block &body = function->getRegion(0).front();
    llvm::BitVector unused(body.getNumArguments());
    for (BlockArgument argument : body.getArguments()) {
      unused[argument.getArgNumber()] = argument.use_empty();
      if (!argument.use_empty())
        entries.push_back(getEntry(argument));
    }
    if (auto known = dyn_cast<func::FuncOp>(function)) {
      (void)known.eraseArguments(unused);
    } else {
      body.eraseArguments(unused);
      updateSignature(function);
    }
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

bool forall::keepsConventions(MLIRContext &context, StringRef text,
                              StringRef candidate) {
  OwningOpRef<ModuleOp> before = readCase(context, {"", text.str()}),
                        after = readCase(context, {"", candidate.str()});
  return !before || !after || Conventions(*before).areKeptBy(*after);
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
                             TryText keep, bool needsValues) {
  OwningOpRef<ModuleOp> current = readCase(context, {"", text});
  if (!current)
    return false;
  Conventions conventions(*current);
  bool changed = false, keepsDeadOps = false;
  auto attempt = [&](ModuleOp edited) {
    std::string candidate = writeCase(edited, keepsDeadOps);
    if (candidate.empty() || candidate == text ||
        !conventions.areKeptBy(edited) || !keep(candidate))
      return false;
    text = candidate;
    current = readCase(context, {"", text});
    return changed = true;
  };
  // An op without a use may be just what the compiler trips over.
  OwningOpRef<ModuleOp> whole = current->clone(), live = current->clone();
  bool hasDeadOps =
      writeCase(*whole, /*keepsDeadOps=*/true) != writeCase(*live);
  keepsDeadOps = !attempt(*OwningOpRef(current->clone())) && hasDeadOps;

  OwningOpRef<ModuleOp> copy = current->clone();
  SmallVector<Operation *> ops = listOps(*copy);
  for (Edit edit :
       needsValues ? ArrayRef(kEditsOfValues) : ArrayRef(kEditsOfBreakage)) {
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
  for (Operation *function : listEntries(*module)) {
    for (BlockArgument argument : function->getRegion(0).getArguments()) {
      addType(argument.getType());
      for (StringRef item : llvm::split(getEntry(argument), 'x'))
        if (int64_t dim = 0;
            llvm::to_integer(item, dim) && isa<ShapedType>(argument.getType()))
          size.largestDim = std::max(size.largestDim, dim);
    }
    function->getRegion(0).walk<WalkOrder::PreOrder>([&](Operation *op) {
      llvm::for_each(op->getResultTypes(), addType);
      if (!isExit(op) && !op->hasTrait<OpTrait::ConstantLike>()) {
        ++size.ops;
        std::string name =
            (op->getNumResults() && op->use_empty() && isa<tensor::EmptyOp>(op)
                 ? "an unused "
                 : "") +
            op->getName().getStringRef().str();
        if (!llvm::is_contained(size.names, name))
          size.names.push_back(name);
      }
      return isa<linalg::LinalgOp, tensor::PadOp, tensor::GenerateOp>(op) ||
                     op->getName().getDialectNamespace() == "iree_linalg_ext"
                 ? WalkResult::skip()
                 : WalkResult::advance();
    });
  }
  return size;
}
