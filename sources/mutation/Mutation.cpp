#include "sources/mutation/Mutation.h"

#include "sources/Conventions.h"
#include "sources/Parse.h"
#include "sources/mutation/Sizes.h"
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
  /// What it may do that some steps leave it to their user to rule out.
  enum Risk : uint8_t { None, AddsDependence, ChangesBody } risk = None;
  /// Whether only a run shows that IREE's ops are still well formed.
  bool needsRun = false;
};
} // namespace

static constexpr EditKind kEditKinds[] = {
    {"size", changeSize, 10},
    {"dynamic-size", makeDynamic, 8},
    {"element-type", changeElementType, 2, EditKind::None, true},
    {"mixed-types", mixElementTypes, 5, EditKind::ChangesBody},
    {"cast", addCast, 4},
    {"argument", changeArgument, 4, EditKind::None, true},
    {"number", changeNumber, 8, EditKind::None, true},
    {"dynamic-bound", makeBoundDynamic, 3, EditKind::None, true},
    {"mapping", changeMapping, 3, EditKind::None, true},
    {"indexing-map", changeIndexingMap, 7},
    {"layout", changeLayout, 5, EditKind::AddsDependence},
    {"extra-result", addResult, 3, EditKind::ChangesBody},
    {"read-init", readInit, 3, EditKind::ChangesBody},
    {"other-op", swapOp, 3, EditKind::ChangesBody},
    {"index", useIndex, 4, EditKind::ChangesBody},
    {"gather", addGather, 4, EditKind::AddsDependence},
    {"extra-use", returnMore, 4},
    {"unused", leaveUnused, 3},
    {"operand", rewire, 5, EditKind::AddsDependence, true},
    {"order", reorder, 3, EditKind::None, true},
    {"repeated-op", repeatOp, 3, EditKind::AddsDependence, true},
    {"layer", addLayer, 12, EditKind::AddsDependence},
    {"consumers", addConsumers, 12, EditKind::AddsDependence},
    {"splice", splice, 4, EditKind::AddsDependence, true},
    {"region", crossRegion, 4, EditKind::AddsDependence},
    {"prologue", addPrologue, 4, EditKind::AddsDependence, true},
    {"attribute", changeForeignAttribute, 10},
    {"mask", changeMask, 4},
    {"tile-size", changeTileSize, 8},
    {"pass-option", changePassOption, 3},
    {"fusion", fuseIntoConsumer, 6, EditKind::AddsDependence}};

std::string forall::writeCase(ModuleOp module, ArrayRef<std::string> args) {
  bool isOpen = llvm::all_of(args, [](StringRef arg) { return arg == "_"; });
  return (isOpen ? "" : "// ARGS: " + joined(args) + "\n") + printIR(module);
}

/// Whether a structured op uses a buffer that it writes in another order.
/// Its iterations would then depend on each other.
static bool overwritesInput(Operation *function) {
  auto check = [](linalg::LinalgOp op) {
    for (OpOperand &init : op.getDpsInitsMutable())
      for (OpOperand *input : llvm::make_pointer_range(op->getOpOperands()))
        if (isa<MemRefType>(init.get().getType()) && input != &init &&
            input->get() == init.get() &&
            (op.getNumReductionLoops() || op.getMatchingIndexingMap(input) !=
                                              op.getMatchingIndexingMap(&init)))
          return WalkResult::interrupt();
    return WalkResult::advance();
  };
  return function->walk(check).wasInterrupted();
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
  for (StringRef name :
       {"affine", "arith", "linalg", "memref", "tensor", "vector"})
    context.getOrLoadDialect(name);
  Mutant mutant(*module, choices.pick(functions), parent, choices);
  DiagnosticLog quiet(&context);
  Conventions conventions(*module);
  if (!edit(mutant))
    return std::nullopt;
  updateSignature(mutant.function);
  if (findInvalidIR(*module) || overwritesInput(mutant.function) ||
      !conventions.areKeptBy(*module))
    return std::nullopt;
  // One ARGS line cannot speak for several functions.
  if (functions.size() > 1)
    mutant.args.clear();
  return Case{.name = "case.mlir",
              .text = writeCase(*module, mutant.args),
              .pipeline = mutant.pipeline,
              .flags = parent.flags,
              .assumesContents = parent.assumesContents,
              .isOnlyCompiled = parent.isOnlyCompiled};
}

static bool isSafe(const EditKind &kind, const Case &parent) {
  StringRef text = parent.text;
  if (kind.needsRun && parent.isOnlyCompiled)
    return false;
  // A schedule that puts buffers in workgroup memory counts on their layout.
  if (text.contains("\"memory_space\" ="))
    return kind.apply == swapOp || kind.apply == changeElementType;
  // Sibling loops have to be independent. A tensor that threads share has a
  // meaning only while it is handed on in one chain.
  if (kind.risk == EditKind::AddsDependence &&
      (text.contains("fuse_sibling") ||
       text.contains("iree_gpu.barrier_region")))
    return false;
  // The value that an operand is padded with has to suit the op's body.
  return (kind.risk != EditKind::ChangesBody && kind.apply != addGather) ||
         !(text.contains("structured.pad") || text.contains("structured.pack"));
}

Mutation forall::mutate(MLIRContext &context, const Case &parent,
                        const Case &donor, Choices &choices) {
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
              return isSafe(kind, parent) ? kind.weight : 0;
            });
        for (unsigned left = 1 + choices.weighted({5, 4, 2, 1});
             left && *llvm::max_element(weights);) {
          unsigned picked = choices.weighted(weights);
          if (!kEditKinds[picked].apply(mutant)) {
            weights[picked] = 0;
            continue;
          }
          names.insert(kEditKinds[picked].name.str());
          updateSignature(mutant.function);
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
  constexpr int64_t kFactor = 4, kSmallEnough = 4;
  Choices first = Choices::replay({});
  return editCase(context, parent, first, [&](Mutant &mutant) {
    std::set<int64_t, std::greater<>> sizes;
    for (Dim dim : listStaticDims(mutant))
      sizes.insert(dim.getSize());
    int64_t size = place < sizes.size() ? *std::next(sizes.begin(), place) : 0;
    // A pass may ask for multiples, so the size keeps its factors if it can.
    return size > kSmallEnough &&
           replaceSize(mutant, size,
                       size % kFactor == 0 ? size / kFactor
                       : size % 2 == 0     ? size / 2
                                           : size / kFactor);
  });
}
