#include "compiler/Fusion.h"
#include "compiler/Registration.h"
#include "compiler/lowering/Lowering.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace forall;

namespace {
struct FuseForallPass : PassWrapper<FuseForallPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FuseForallPass)

  FuseForallPass() = default;
  FuseForallPass(const FuseForallPass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "fuse-forall"; }
  StringRef getDescription() const override {
    return "Fuse each scf.forall into the one that reads its result";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    insertPayloadDialects(registry);
  }
  void runOnOperation() override;

  Option<std::string> form{
      *this, "form", llvm::cl::init("write_region"),
      llvm::cl::desc("write_region, read_region or shuffle")};
  Option<std::string> addressSpace{
      *this, "address-space",
      llvm::cl::desc("Where a shuffle allocates: workgroup or global")};
};

struct LowerToGpuPass : PassWrapper<LowerToGpuPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerToGpuPass)

  StringRef getArgument() const override { return "lower-forall-to-gpu"; }
  StringRef getDescription() const override {
    return "Bufferize, and turn mapped scf.forall loops into gpu.launch";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    insertPayloadDialects(registry);
  }
  void runOnOperation() override {
    if (failed(lowerToGpu(getOperation())))
      signalPassFailure();
  }
};
} // namespace

void FuseForallPass::runOnOperation() {
  std::optional<FusionForm> parsedForm = parseFusionForm(form);
  auto space = gpu::symbolizeAddressSpace(addressSpace);
  if (!parsedForm || (!space && !addressSpace.empty())) {
    emitError(getOperation()->getLoc(), "fuse-forall has no ")
        << (parsedForm ? "address space '" + addressSpace : "form '" + form)
        << "'";
    return signalPassFailure();
  }

  // Last to first: a loop that has received a producer holds a barrier, and
  // can seldom be fused any further itself.
  SmallVector<scf::ForallOp> loops;
  getOperation()->walk([&](scf::ForallOp loop) { loops.push_back(loop); });
  IRRewriter rewriter(&getContext());
  for (scf::ForallOp producer : llvm::reverse(loops)) {
    scf::ForallOp consumer = findConsumer(producer);
    if (!consumer)
      continue;
    llvm::Expected<FusionPlan> plan =
        planFusion(producer, consumer, {*parsedForm, space});
    if (plan)
      fuse(rewriter, std::move(*plan));
    else
      emitRemark(producer.getLoc())
          << "cannot fuse: " << toString(plan.takeError());
  }
}

void forall::registerForallPasses() {
  PassRegistration<FuseForallPass>();
  PassRegistration<LowerToGpuPass>();
}
