// The compiler under test: the MLIR that this program is linked with.

#include "core/ChildProcess.h"
#include "targets/Diagnostics.h"
#include "targets/Schedule.h"
#include "targets/Target.h"

#include "mlir/Dialect/Transform/Transforms/TransformInterpreterUtils.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/Config/llvm-config.h"

#include <malloc.h>

using namespace mlir;
using namespace forall;

std::string forall::getLinkedVersion() { return LLVM_VERSION_STRING; }

static Error parsePipeline(StringRef pipeline, PassManager &manager) {
  std::string problem;
  llvm::raw_string_ostream os(problem);
  if (failed(parsePassPipeline(unanchorPipeline(pipeline), manager, os)))
    return makeError("bad pass pipeline: " + StringRef(problem).trim());
  return Error::success();
}

namespace {
struct LinkedTarget : Target {
  LinkedTarget() {
    name = kLinkedTarget;
    version = getLinkedVersion();
    lacks = {"#iree_codegen."};
  }
  Transformed apply(OwningOpRef<ModuleOp> module, StringRef pipeline) override;
};
} // namespace

std::shared_ptr<Target> forall::getLinkedTarget() {
  return std::make_shared<LinkedTarget>();
}

Transformed LinkedTarget::apply(OwningOpRef<ModuleOp> module,
                                StringRef pipeline) {
  // Each call makes the allocator tidy its free lists.
  static bool isScribbling = false;
  if (std::exchange(isScribbling, poisonFreedMemory) != poisonFreedMemory)
    mallopt(M_PERTURB, poisonFreedMemory ? 0xa5 : 0);
  Transformed result;
  DiagnosticLog log(module->getContext());
  LogicalResult applied = failure();
  if (pipeline.empty()) {
    ChildProcess::enterPhase("transform");
    applied = transform::applyTransformNamedSequence(
        *module, findSchedule(*module), ModuleOp(),
        transform::TransformOptions());
  } else {
    PassManager manager(module->getContext(), ModuleOp::getOperationName(),
                        PassManager::Nesting::Implicit);
    if (Error error = parsePipeline(pipeline, manager)) {
      result.stop = Outcome::make(Verdict::BadInput, toString(std::move(error)))
                        .at("input");
      return result;
    }
    eraseSchedule(*module);
    ChildProcess::enterPhase("transform");
    applied = manager.run(*module);
  }

  ChildProcess::enterPhase("verify");
  eraseSchedule(*module);
  std::string complaint;
  result.stop = findInvalidIR(*module, &complaint);
  result.refusal = log.toOutcome(Verdict::Declined, "the IR did not change");
  result.refusal.stage = "transform";
  shorten(result.refusal.message);
  // A transform that gives up may leave anything behind. A pass that "fails"
  // because the verifier rejects its output has not given up.
  bool isDangling =
      result.stop &&
      StringRef(result.stop->message.text).starts_with(kDanglingMessage);
  bool rejected = llvm::any_of(log.errors, [&](ArrayRef<Remark> error) {
    return isDangling ? !pipeline.empty() ||
                            error.front().text == "pass pipeline failed"
                      : error.front().text == complaint;
  });
  if (result.stop)
    result.stop->stage = "verify";
  if (failed(applied) && !(result.stop && rejected))
    result.stop = result.refusal;
  // Not even destroying such IR is safe.
  if (isDangling)
    (void)module.release();
  result.warnings = std::move(log.warnings);
  result.module = std::move(module);
  return result;
}
