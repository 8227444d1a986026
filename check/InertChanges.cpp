#include "check/InertChanges.h"

#include "compiler/IREECodegen.h"
#include "oracles/trials/entry/EntryPoint.h"
#include "targets/Diagnostics.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace forall;

/// These are inert on any op.
static constexpr StringRef kAdvice[] = {
    "compilation_info",
    "iree_codegen.specialization_ranges",
    "iree_codegen.ukernel",
    "iree_codegen.vector_tile_sizes",
    "iree_gpu.use_dma",
    "iree_linalg_ext.split_reduction",
    "iree.opt.data_tiling",
    "lowering_config",
    "root_op",
    "unroll_loop",
};

/// Whether what `function` does may depend on the size of its workgroup.
static bool dependsOnLaunch(Operation *function) {
  return function->hasAttr(kEveryThread) || isGpuMapped(function) ||
         function
             ->walk([](Operation *op) {
               return WalkResult(
                   success(!belongsInKernel(op) && !isa<CallOpInterface>(op) &&
                           op->getName().getDialectNamespace() != "pcf"));
             })
             .wasInterrupted();
}

/// A copy without what MLIR only caches in attributes.
static OwningOpRef<ModuleOp> cloneWithoutCaches(ModuleOp module) {
  OwningOpRef<ModuleOp> copy = module.clone();
  copy->walk([](Operation *op) {
    op->removeDiscardableAttr(
        linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
  });
  return copy;
}

static void dropInertAttributes(ModuleOp module) {
  module.walk([](Operation *op) {
    for (StringRef name : kAdvice)
      op->removeDiscardableAttr(name);
    if (op->hasAttr(kTranslationInfo) && !dependsOnLaunch(op))
      op->removeDiscardableAttr(kTranslationInfo);
    const OpRecord *record = op->isRegistered() ? nullptr : findRecord(op);
    if (!record || record->inert.empty())
      return;
    NamedAttrList properties(getProperties(op));
    for (StringRef name : record->inert) {
      op->removeDiscardableAttr(name);
      properties.erase(name);
    }
    (void)op->setPropertiesFromAttribute(
        properties.getDictionary(op->getContext()), nullptr);
  });
}

static int64_t countOps(ModuleOp module) {
  int64_t count = 0;
  module.walk([&](Operation *) { ++count; });
  return count;
}

bool forall::differOnlyInInertAttributes(ModuleOp before, ModuleOp after) {
  if (countOps(before) != countOps(after))
    return false;
  OwningOpRef<ModuleOp> old = cloneWithoutCaches(before),
                        now = cloneWithoutCaches(after);
  if (isSameProgram(*old, *now))
    return false;
  dropInertAttributes(*old);
  dropInertAttributes(*now);
  return isSameProgram(*old, *now);
}
