#include "sources/mutation/Mutation.h"

#include "sources/Parse.h"
#include "sources/mutation/Mutant.h"
#include "targets/Diagnostics.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

namespace {
struct EditKind {
  StringRef name;
  Edit *apply;
  unsigned weight;
  /// Whether it may make one op depend on another that it did not depend on.
  bool addsDependence = false;
};
} // namespace

static constexpr EditKind kEditKinds[] = {
    {"size", changeSize, 8},
    {"dynamic-size", makeDynamic, 5},
    {"element-type", changeElementType, 2},
    {"cast", addCast, 3},
    {"argument", changeArgument, 5},
    {"number", changeNumber, 8},
    {"dynamic-bound", makeBoundDynamic, 4},
    {"mapping", changeMapping, 3},
    {"indexing-map", changeIndexingMap, 8},
    {"extra-result", addResult, 4},
    {"read-init", readInit, 4},
    {"other-op", swapOp, 5},
    {"index", useIndex, 4},
    {"gather", addGather, 2, true},
    {"extra-use", returnMore, 5},
    {"operand", rewire, 6, true},
    {"order", reorder, 3},
    {"repeated-op", repeatOp, 3, true},
    {"layer", addLayer, 6},
    {"splice", splice, 4, true},
    {"tile-size", changeTileSize, 8},
    {"pass-option", changePassOption, 4}};

std::string forall::writeCase(ModuleOp module, ArrayRef<std::string> args) {
  bool isOpen = llvm::all_of(args, [](StringRef arg) { return arg == "_"; });
  return (isOpen ? "" : "// ARGS: " + joined(args) + "\n") + printIR(module);
}

static SmallVector<Operation *> listEditable(ModuleOp module) {
  SmallVector<Operation *> functions;
  if (module)
    module->walk([&](Operation *op) {
      if (isEditable(op))
        functions.push_back(op);
    });
  return functions;
}

/// Whether a structured op reads from a buffer that it writes in another order.
/// Its iterations would then depend on each other.
static bool overwritesInput(Operation *function) {
  auto isSafe = [](linalg::LinalgOp op) {
    for (OpOperand &init : op.getDpsInitsMutable())
      for (OpOperand *input : op.getDpsInputOperands())
        if (isa<MemRefType>(init.get().getType()) &&
            input->get() == init.get() &&
            (op.getNumReductionLoops() || op.getMatchingIndexingMap(input) !=
                                              op.getMatchingIndexingMap(&init)))
          return WalkResult::interrupt();
    return WalkResult::advance();
  };
  return function->walk(isSafe).wasInterrupted();
}

/// `parent` after `edit`, if that takes hold and the result verifies.
static std::optional<Case> editCase(MLIRContext &context, const Case &parent,
                                    Choices &choices,
                                    function_ref<bool(Mutant &)> edit) {
  Outcome problem;
  OwningOpRef<ModuleOp> module = parseAnyDialect(context, parent, problem);
  SmallVector<Operation *> functions = listEditable(*module);
  if (functions.empty())
    return std::nullopt;
  for (StringRef name : {"affine", "arith", "linalg", "memref", "tensor"})
    context.getOrLoadDialect(name);
  Mutant mutant(*module, choices.pick(functions), parent, choices);
  DiagnosticLog quiet(&context);
  if (!edit(mutant))
    return std::nullopt;
  mutant.updateSignature();
  if (findInvalidIR(*module) || overwritesInput(mutant.function))
    return std::nullopt;
  // One ARGS line cannot speak for several functions.
  if (functions.size() > 1)
    mutant.args.clear();
  return Case{.name = "case.mlir",
              .text = writeCase(*module, mutant.args),
              .pipeline = mutant.pipeline,
              .flags = parent.flags,
              .assumesContents = parent.assumesContents};
}

Mutation forall::mutate(MLIRContext &context, const Case &parent,
                        const Case &donor, Choices &choices) {
  // Such a step leaves it to its user to see that the loops are independent.
  bool needsIndependence = StringRef(parent.text).contains("fuse_sibling");
  OwningOpRef<ModuleOp> other;
  auto getDonor = [&]() -> Operation * {
    Outcome problem;
    other = parseAnyDialect(context, donor, problem);
    SmallVector<Operation *> functions = listEditable(*other);
    return functions.empty() ? nullptr : choices.pick(functions);
  };
  std::set<std::string> names;
  std::optional<Case> result =
      editCase(context, parent, choices, [&](Mutant &mutant) {
        mutant.getDonor = getDonor;
        auto weights =
            llvm::map_to_vector(kEditKinds, [&](const EditKind &kind) {
              return kind.addsDependence && needsIndependence ? 0 : kind.weight;
            });
        for (unsigned left = 1 + choices.weighted({6, 3, 1});
             left && *llvm::max_element(weights);) {
          unsigned picked = choices.weighted(weights);
          if (!kEditKinds[picked].apply(mutant)) {
            weights[picked] = 0;
            continue;
          }
          names.insert(kEditKinds[picked].name.str());
          mutant.updateSignature();
          // The next edit may count on valid IR.
          if (--left && findInvalidIR(mutant.module))
            return false;
        }
        return !names.empty();
      });
  return {std::move(result), {names.begin(), names.end()}};
}

std::optional<Case> forall::scaleDown(MLIRContext &context, const Case &parent,
                                      unsigned place) {
  constexpr int64_t kFactor = 4, kSmallEnough = 16;
  Choices first = Choices::replay({});
  return editCase(context, parent, first, [&](Mutant &mutant) {
    SmallVector<int64_t> sizes = listSizes(mutant);
    if (place >= sizes.size() || sizes[place] <= kSmallEnough)
      return false;
    replaceSize(mutant, sizes[place], sizes[place] / kFactor);
    return true;
  });
}
