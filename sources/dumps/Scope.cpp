#include "sources/dumps/Scope.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace forall;

bool forall::containsAny(StringRef text, ArrayRef<StringRef> words) {
  return llvm::any_of(words,
                      [&](StringRef word) { return text.contains(word); });
}

/// The words are the same in custom and in generic form.
static bool hasLoweredHost(StringRef text) {
  return containsAny(text, {"!stream.", "vm.module", "hal.executable.binary",
                            "!hal.command_buffer", "!hal.allocator",
                            "!hal.executable", "hal.buffer_view.create",
                            "hal.buffer_view.assert"});
}

int64_t forall::dropOutOfScope(llvm::MutableArrayRef<Snapshot> snapshots) {
  bool isHostLowered = false;
  llvm::DenseSet<uint64_t> seen;
  int64_t numChanges = 0;

  for (Snapshot &snapshot : snapshots) {
    StringRef text = snapshot.text, op = snapshot.op;
    bool isModule = op == "builtin.module", isLowered = hasLoweredHost(text);
    // IREE compiles constant expressions on the side, and then goes back.
    if (isModule && (isLowered || text.contains("util.func")))
      isHostLowered = isLowered;
    isLowered |= (isHostLowered && op.starts_with("util.")) ||
                 op.starts_with("vm.") ||
                 containsAny(text, {"llvm.func", "spirv.func"});
    // An adaptor only runs other passes, which are counted.
    numChanges += isLowered && !StringRef(snapshot.pass).contains("adaptor") &&
                  seen.insert(llvm::xxh3_64bits(text)).second;

    if (isLowered && !text.contains("func.func"))
      snapshot.text = std::string();
  }

  return numChanges;
}

static bool isOutOfScope(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace(),
            name = op->getName().getStringRef();
  return llvm::is_contained({"chlo", "ml_program", "onnx", "stablehlo",
                             "stream", "tm_tensor", "torch", "torch_c", "tosa",
                             "vhlo", "vm"},
                            dialect) ||
         name.starts_with("llvm.mlir.");
}

bool forall::isInScope(const Excerpt &excerpt) {
  for (Operation *part : excerpt.getParts())
    if (part->walk([](Operation *op) {
              return WalkResult(success(!isOutOfScope(op)));
            })
            .wasInterrupted())
      return false;
  Operation *function = excerpt.getFunction();
  Operation *module = function->getParentOp();
  if (Operation *outer = module->getParentOp())
    // Before that, a dispatch is judged as a part of the function that calls
    // it.
    return isa<ModuleOp>(outer) ||
           outer->getName().getStringRef() == "hal.executable.variant";
  return !excerpt.isBesideExecutable();
}

ArrayRef<StringRef> forall::getScopeEnds() {
  static constexpr StringRef kPasses[] = {
      "iree-abi-wrap-entry-points",     "iree-stream-verify-input",
      "iree-hal-configure-executables", "iree-convert-to-llvm",
      "iree-convert-to-nvvm",           "iree-convert-to-rocdl",
      "iree-convert-to-spirv"};
  return kPasses;
}
