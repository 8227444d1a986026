#include "targets/Steps.h"

#include "targets/Schedule.h"

using namespace mlir;
using namespace forall;

namespace {
class ScheduleSteps : public Steps {
public:
  explicit ScheduleSteps(OwningOpRef<ModuleOp> whole) {
    script = detachSchedule(*whole);
    isApart = bool(script);
    if (!isApart)
      payload = clonePayload(*whole);
    (isApart ? payload : script) = std::move(whole);
  }

  bool isMissing() const override { return !findSchedule(script.get()); }

  std::vector<StepInfo> list() const override {
    std::vector<StepInfo> steps;
    for (Operation *op : getSteps(script.get()))
      steps.push_back({getStepName(op), op->getNumResults() > 0});
    return steps;
  }

  Compilation takeFirst(unsigned count) const override {
    OwningOpRef<ModuleOp> copy = (isApart ? payload : script).get().clone();
    if (isApart)
      copy->push_back(script.get().clone());
    keepSteps(*copy, count);
    return {std::move(copy)};
  }

  Compilation takeBefore(unsigned step) const override {
    Compilation whole = takeFirst(kAllSteps);
    markOperands(*whole.module, step);
    return whole;
  }

  Operation *getOp(unsigned step) const override {
    return getSteps(script.get())[step];
  }
  SmallVector<unsigned> getCheckpoints() const override {
    return forall::getCheckpoints(script.get());
  }
  int64_t getLargestSize() const override {
    return forall::getLargestSize(script.get());
  }

private:
  /// The schedule alone if `isApart`, which saves a copy of the payload, and
  /// otherwise the whole case.
  OwningOpRef<ModuleOp> script;
  bool isApart;
};

class PipelineSteps : public Steps {
public:
  PipelineSteps(OwningOpRef<ModuleOp> whole, StringRef pipeline)
      : pipeline(pipeline), passes(splitPipeline(pipeline)) {
    eraseSchedule(*whole);
    payload = std::move(whole);
  }

  std::vector<StepInfo> list() const override {
    std::vector<StepInfo> steps;
    steps.reserve(passes.size());
    for (const PipelinePass &pass : passes)
      steps.push_back({"pass " + pass.name});
    return steps;
  }

  Compilation takeFirst(unsigned count) const override {
    return {payload.get().clone(),
            count >= passes.size()
                ? pipeline
                : joinPipeline(ArrayRef(passes).take_front(count))};
  }

private:
  std::string pipeline;
  std::vector<PipelinePass> passes;
};
} // namespace

std::unique_ptr<Steps> Steps::create(OwningOpRef<ModuleOp> module,
                                     StringRef pipeline) {
  if (pipeline.empty())
    return std::make_unique<ScheduleSteps>(std::move(module));
  return std::make_unique<PipelineSteps>(std::move(module), pipeline);
}
