#include "oracles/dialects/iree/Model.h"

#include "compiler/IREECodegen.h"
#include "oracles/dialects/Foreign.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace forall;

/// The op `kind` in `block` that defines the symbol `name`, or null.
static Operation *findDefinition(Block &block, StringRef kind, Attribute name) {
  for (Operation &op : block)
    if (isNamed(&op, kind) && ForeignOp(&op).find("sym_name") == name)
      return &op;
  return nullptr;
}

/// Gives the executable, if it could.
static Operation *inlineDispatch(Operation *dispatch, ModuleOp module) {
  auto entries =
      dyn_cast_if_present<ArrayAttr>(ForeignOp(dispatch).find("entry_points"));
  auto entry = entries && entries.size() == 1
                   ? dyn_cast<SymbolRefAttr>(entries[0])
                   : nullptr;
  Operation *executable =
      entry ? findDefinition(*module.getBody(), "flow.executable",
                             entry.getRootReference())
            : nullptr;
  if (!executable || executable->getNumRegions() != 1 ||
      executable->getRegion(0).empty())
    return nullptr;
  Block &contents = executable->getRegion(0).front();
  Operation *exported = findDefinition(contents, "flow.executable.export",
                                       entry.getLeafReference());
  auto code = contents.getOps<ModuleOp>();
  auto name = dyn_cast_if_present<FlatSymbolRefAttr>(
      exported ? ForeignOp(exported).find("function_ref") : nullptr);
  auto function = name && !code.empty()
                      ? (*code.begin()).lookupSymbol<func::FuncOp>(name)
                      : nullptr;
  // Any other symbol of the executable would be out of reach.
  if (!function || !llvm::hasSingleElement(*(*code.begin()).getBody()))
    return nullptr;

  OperationState state(dispatch->getLoc(), "flow.dispatch.workgroups",
                       dispatch->getOperands(), dispatch->getResultTypes());
  for (StringRef key : {"operandSegmentSizes", "tied_operands"})
    if (Attribute value = ForeignOp(dispatch).find(key))
      state.addAttribute(key, value);
  state.addAttribute(kDispatchName, name.getAttr());
  IRMapping copies;
  function.getBody().cloneInto(state.addRegion(), copies);
  for (Region &count : exported->getRegions())
    count.cloneInto(state.addRegion(), copies);
  dispatch->replaceAllUsesWith(OpBuilder(dispatch).create(state));
  dispatch->erase();
  return executable;
}

void forall::inlineDispatches(ModuleOp module) {
  llvm::SetVector<Operation *> used;
  for (auto function : module.getOps<func::FuncOp>())
    function.walk([&](Operation *op) {
      if (Operation *executable = isNamed(op, "flow.dispatch")
                                      ? inlineDispatch(op, module)
                                      : nullptr)
        used.insert(executable);
    });
  for (Operation *executable : used)
    executable->erase();
}

/// Whether `initializer` is one block that sets only constant globals, and
/// those in any case.
static bool setsOnlyConstants(Operation *initializer, ModuleOp module) {
  if (initializer->getNumRegions() != 1 ||
      !initializer->getRegion(0).hasOneBlock())
    return false;
  auto isHarmless = [&](Operation *op) {
    if (!isNamed(op, "util.global.store"))
      return WalkResult(success(!isa<func::CallOp>(op) ||
                                cast<func::CallOp>(op).getCallee().starts_with(
                                    "iree_unregistered.")));
    auto name =
        dyn_cast_if_present<FlatSymbolRefAttr>(ForeignOp(op).find("global"));
    Operation *global =
        name ? findDefinition(*module.getBody(), "util.global", name.getAttr())
             : nullptr;
    return WalkResult(success(global && !ForeignOp(global).find("is_mutable") &&
                              op->getNumOperands() == 1 &&
                              op->getParentOp() == initializer));
  };
  return !initializer->walk(isHarmless).wasInterrupted();
}

void forall::inlineInitializers(ModuleOp module) {
  SmallVector<Operation *> initializers;
  for (Operation &op : module)
    if (isNamed(&op, "util.initializer"))
      initializers.push_back(&op);
  if (initializers.empty() || !llvm::all_of(initializers, [&](Operation *op) {
        return setsOnlyConstants(op, module);
      }))
    return;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal())
      continue;
    OpBuilder builder = OpBuilder::atBlockBegin(&function.front());
    IRMapping copies;
    for (Operation *initializer : initializers)
      for (Operation &op : llvm::drop_end(initializer->getRegion(0).front()))
        builder.clone(op, copies);
    llvm::DenseMap<Attribute, Value> values;
    function.walk([&](Operation *op) {
      Attribute global = ForeignOp(op).find("global");
      if (isNamed(op, "util.global.load") && values.contains(global)) {
        op->replaceAllUsesWith(ValueRange(values[global]));
        op->erase();
      } else if (isNamed(op, "util.global.store") &&
                 llvm::is_contained(
                     llvm::make_second_range(copies.getOperationMap()), op)) {
        values[global] = op->getOperand(0);
        op->erase();
      }
    });
  }
  for (Operation *initializer : initializers)
    initializer->erase();
}

static bool isHalType(Type type, StringRef name) {
  auto opaque = dyn_cast<OpaqueType>(type);
  return opaque && opaque.getDialectNamespace() == "hal" &&
         opaque.getTypeData() == name;
}

static bool isBufferView(Type type) { return isHalType(type, "buffer_view"); }

/// Whether `op` hands a tensor over under its own type, or under the one that
/// it had before IREE demoted it. `encoding` names the property with the type
/// that the caller sees.
static bool keepsType(Operation *op, StringRef encoding, Type tensor) {
  Attribute seen = ForeignOp(op).find(encoding);
  auto own = dyn_cast<RankedTensorType>(tensor);
  return seen == TypeAttr::get(tensor) ||
         (own && own.getElementType().isF32() &&
          seen == TypeAttr::get(own.clone(Float64Type::get(op->getContext()))));
}

/// `known` is the type that the original gives it, or null.
static void unwrapArgument(BlockArgument view, Type known) {
  Type type;
  int64_t rank = 0;
  for (Operation *user : view.getUsers()) {
    auto dim = dyn_cast_if_present<IntegerAttr>(ForeignOp(user).find("index"));
    if (isNamed(user, "hal.buffer_view.dim") && dim && dim.getInt() < 64)
      rank = std::max(rank, dim.getInt() + 1);
    else if (isNamed(user, "hal.tensor.import") && user->getNumResults() == 1 &&
             ForeignOp(user).find("operandSegmentSizes") &&
             keepsType(user, "target_encoding", user->getResultTypes()[0]) &&
             (!type || type == user->getResultTypes()[0]))
      type = user->getResultTypes()[0];
    else
      return;
  }
  if (!type)
    type = isa_and_present<TensorType>(known)
               ? known
               : RankedTensorType::get(Shape(rank, ShapedType::kDynamic),
                                       IntegerType::get(view.getContext(), 8));
  view.setType(type);
  for (Operation *user : llvm::to_vector(view.getUsers())) {
    OpBuilder builder(user);
    auto dim = dyn_cast_if_present<IntegerAttr>(ForeignOp(user).find("index"));
    user->replaceAllUsesWith(ValueRange(
        dim ? tensor::DimOp::create(builder, user->getLoc(), view, dim.getInt())
                  .getResult()
            : Value(view)));
    user->erase();
  }
}

static void unwrapResults(func::ReturnOp exit) {
  for (OpOperand &result : exit->getOpOperands())
    if (Operation *op = result.get().getDefiningOp();
        op && isNamed(op, "hal.tensor.export") && op->getNumOperands() &&
        keepsType(op, "source_encoding", op->getOperand(0).getType())) {
      result.set(op->getOperand(0));
      if (op->use_empty())
        op->erase();
    }
}

/// Fences only say when the arguments and results are ready.
static void dropFences(func::FuncOp function) {
  function.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isNamed(op, "hal.tensor.barrier") &&
        op->getNumOperands() > op->getNumResults())
      op->replaceAllUsesWith(op->getOperands().take_front(op->getNumResults()));
    StringRef name = op->getName().getStringRef();
    if (op->use_empty() &&
        (name.starts_with("hal.fence.") ||
         llvm::is_contained(
             {"hal.tensor.barrier", "hal.devices.get", "util.null"}, name)))
      op->erase();
  });
  function.front().eraseArguments([](BlockArgument argument) {
    return argument.use_empty() && isHalType(argument.getType(), "fence");
  });
}

void forall::unwrapBufferViews(ModuleOp module, ModuleOp original) {
  auto takesViews = [](auto &&types) {
    return llvm::any_of(types, isBufferView);
  };
  auto functions = llvm::to_vector(module.getOps<func::FuncOp>());
  auto originals = original ? llvm::to_vector(original.getOps<func::FuncOp>())
                            : SmallVector<func::FuncOp>();
  for (func::FuncOp function : functions) {
    if (function.isExternal() || !(takesViews(function.getArgumentTypes()) ||
                                   takesViews(function.getResultTypes())))
      continue;
    // One that only waits for an asynchronous twin has nothing of its own.
    if (llvm::any_of(function.getOps<func::CallOp>(), [&](func::CallOp call) {
          return call.getCallee() ==
                 function.getName().str() + kAsyncSuffix.str();
        })) {
      function.erase();
      continue;
    }
    auto *like = llvm::find_if(originals, [&](func::FuncOp other) {
      return originals.size() == 1 || other.getName() == function.getName();
    });
    for (BlockArgument argument : function.getArguments())
      if (isBufferView(argument.getType()))
        unwrapArgument(argument,
                       like != originals.end() &&
                               argument.getArgNumber() < like->getNumArguments()
                           ? like->getArgumentTypes()[argument.getArgNumber()]
                           : nullptr);
    TypeRange results = function.getResultTypes();
    function.walk([&](func::ReturnOp exit) {
      if (exit->getParentOp() != function)
        return;
      unwrapResults(exit);
      results = exit.getOperandTypes();
    });
    dropFences(function);
    function.removeArgAttrsAttr();
    function.setType(FunctionType::get(
        module.getContext(), function.front().getArgumentTypes(), results));
  }
}
