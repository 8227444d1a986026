// The table of ops that the interpreter knows.

#include "oracles/Decoder.h"
#include "oracles/dialects/Records.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"

using namespace mlir;
using namespace forall;

Semantics &Semantics::get() {
  static Semantics all = [] {
    Semantics semantics;
    for (auto add : {addAffineOps,
                     addArithOps,
                     addBufferizationOps,
                     addControlFlowOps,
                     addGpuOps,
                     addFlowOps,
                     addHalOps,
                     addIreeCodegenOps,
                     addIreeGpuOps,
                     addLinalgExtOps,
                     addAttentionOps,
                     addIm2colOp,
                     addTensorExtOps,
                     addUtilOps,
                     addVectorExtOps,
                     addAmdGpuOps,
                     addNvGpuOps,
                     addInlineAssembly,
                     addWinogradOps,
                     addEntryOps,
                     addLinalgOps,
                     addMathOps,
                     addMemRefOps,
                     addScfOps,
                     addStructuredOps,
                     addTensorOps,
                     addVectorOps,
                     addVectorMemoryOps,
                     addVectorReductionOps,
                     addDistributedVectorOps,
                     addInnerTiledOp,
                     addIreeDmaOps,
                     addIreeWinogradOps,
                     addPcfOps,
                     addSelectionOps,
                     addSwizzleOps,
                     addTestOps,
                     addWarpExecuteOp})
      add(semantics);
    semantics.hasAllBuiltIns = true;
    return semantics;
  }();
  return all;
}

const Semantics::DecodeFn *Semantics::find(Operation *op) const {
  auto lookUp = [&]() -> const DecodeFn * {
    auto row = table.find(op->getName().getStringRef());
    if (row != table.end() && row->second)
      return &row->second;
    return isa<linalg::LinalgOp>(op) ? &structured : nullptr;
  };
  if (!op->isRegistered())
    return lookUp();
  auto [entry, isNew] = byType.try_emplace(op->getName().getTypeID());
  return isNew ? entry->second = lookUp() : entry->second;
}

std::vector<std::string> Semantics::getNames() const {
  std::vector<std::string> names;
  // The others are of our own making; see Runnable.h.
  for (StringRef name : table.keys())
    if (!name.starts_with("forall."))
      names.emplace_back(name);
  return names;
}
