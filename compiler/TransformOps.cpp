#include "compiler/TransformOps.h"

#include "compiler/Faults.h"
#include "compiler/Fusion.h"
#include "compiler/Registration.h"
#include "compiler/WarpDistribution.h"

using namespace mlir;
using namespace forall;
using transform::TransformResults;
using transform::TransformRewriter;
using transform::TransformState;

#define GET_OP_CLASSES
#include "compiler/TransformOps.cpp.inc"

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;

static void rewritesInPlace(OpOperand &target, Effects &effects) {
  transform::onlyReadsHandle(target, effects);
  transform::modifiesPayload(effects);
}

static scf::ForallOp getOnlyLoop(TransformState &state, Value handle) {
  auto ops = state.getPayloadOps(handle);
  return llvm::hasSingleElement(ops) ? dyn_cast<scf::ForallOp>(*ops.begin())
                                     : nullptr;
}

LogicalResult FuseForallOp::verify() {
  if (getForm() && !parseFusionForm(*getForm()))
    return emitOpError("needs a form of 'write_region', 'read_region' or "
                       "'shuffle'");
  if (getAddressSpace() && !isa<gpu::AddressSpaceAttr>(getAddressSpaceAttr()))
    return emitOpError("needs a #gpu.address_space as its address space");
  return success();
}

DiagnosedSilenceableFailure FuseForallOp::apply(TransformRewriter &rewriter,
                                                TransformResults &results,
                                                TransformState &state) {
  scf::ForallOp producer = getOnlyLoop(state, getProducer());
  scf::ForallOp consumer = getOnlyLoop(state, getConsumer());
  if (!producer || !consumer)
    return emitSilenceableError() << "each handle must hold one scf.forall";

  FusionOptions options;
  options.form = parseFusionForm(getForm().value_or("")).value_or(options.form);
  if (getAddressSpace())
    options.addressSpace =
        cast<gpu::AddressSpaceAttr>(getAddressSpaceAttr()).getValue();
  llvm::Expected<FusionPlan> plan = planFusion(producer, consumer, options);
  if (!plan)
    return emitSilenceableError()
           << "cannot fuse: " << toString(plan.takeError());
  fuse(rewriter, std::move(*plan));
  results.set(getOperation()->getOpResult(0), {consumer.getOperation()});
  return DiagnosedSilenceableFailure::success();
}

LogicalResult InjectFaultOp::verify() {
  if (!findFault(getFault()))
    return emitOpError("names the unknown fault '") << getFault() << "'";
  return success();
}

void InjectFaultOp::getEffects(Effects &effects) {
  rewritesInPlace(getTargetMutable(), effects);
}

DiagnosedSilenceableFailure InjectFaultOp::apply(TransformRewriter &,
                                                 TransformResults &,
                                                 TransformState &state) {
  for (Operation *target : state.getPayloadOps(getTarget()))
    if (inject(*findFault(getFault()), target))
      mlir::emitWarning(getLoc()) << kInjectedWarning << getFault();
  return DiagnosedSilenceableFailure::success();
}

void ToWarpExecuteOp::getEffects(Effects &effects) {
  rewritesInPlace(getTargetMutable(), effects);
}

DiagnosedSilenceableFailure ToWarpExecuteOp::apply(TransformRewriter &rewriter,
                                                   TransformResults &,
                                                   TransformState &state) {
  for (Operation *target : state.getPayloadOps(getTarget()))
    if (failed(convertLaneZeroGuards(rewriter, target)))
      return emitSilenceableError()
             << "found no guard for lane 0 in a launch that is one warp wide";
  return DiagnosedSilenceableFailure::success();
}

void WarpDistributeOp::getEffects(Effects &effects) {
  rewritesInPlace(getTargetMutable(), effects);
}

DiagnosedSilenceableFailure WarpDistributeOp::apply(TransformRewriter &,
                                                    TransformResults &,
                                                    TransformState &state) {
  for (Operation *target : state.getPayloadOps(getTarget()))
    if (failed(distributeOverWarps(target)))
      return emitSilenceableError() << "vector distribution did not converge";
  return DiagnosedSilenceableFailure::success();
}

void PauseOp::getEffects(Effects &effects) {
  transform::onlyReadsPayload(effects);
}

DiagnosedSilenceableFailure
PauseOp::apply(TransformRewriter &, TransformResults &, TransformState &) {
  return !handler || handler() ? DiagnosedSilenceableFailure::success()
                               : DiagnosedSilenceableFailure::definiteFailure();
}

namespace {
class ForallExtension
    : public transform::TransformDialectExtension<ForallExtension> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ForallExtension)

  ForallExtension() {
    registerTransformOps<FuseForallOp, InjectFaultOp, PauseOp, ToWarpExecuteOp,
                         WarpDistributeOp>();
  }
};
} // namespace

void forall::registerTransformOps(DialectRegistry &registry) {
  registry.addExtensions<ForallExtension>();
  registry.addExtension(
      +[](MLIRContext *context, transform::TransformDialect *) {
        loadPayloadDialects(*context);
      });
}
