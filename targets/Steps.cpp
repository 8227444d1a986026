#include "targets/Steps.h"

#include "core/Pipeline.h"
#include "targets/Schedule.h"

using namespace mlir;
using namespace forall;

namespace {
class ScheduleSteps : public Steps {
public:
  ScheduleSteps(OwningOpRef<ModuleOp> whole, const Case &input)
      : flags(input.flags) {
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
    return {.module = std::move(copy), .flags = flags};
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
  std::vector<std::string> flags;
};

class PipelineSteps : public Steps {
public:
  PipelineSteps(OwningOpRef<ModuleOp> module, const Case &input)
      : pipeline(input.pipeline), flags(input.flags),
        passes(splitPipeline(pipeline)) {
    if (interpretsSchedule(pipeline))
      withSchedule = module->clone();
    eraseSchedule(*module);
    payload = std::move(module);
  }

  std::vector<StepInfo> list() const override {
    std::vector<StepInfo> steps;
    steps.reserve(passes.size());
    for (const PipelinePass &pass : passes)
      steps.push_back({kPassStep.str() + pass.name});
    return steps;
  }

  Compilation takeFirst(unsigned count) const override {
    return {.module = (withSchedule ? withSchedule : payload).get().clone(),
            .pipeline = count >= passes.size()
                            ? pipeline
                            : joinPipeline(ArrayRef(passes).take_front(count)),
            .flags = flags};
  }
  int64_t getLargestSize() const override {
    return withSchedule ? forall::getLargestSize(withSchedule.get()) : 0;
  }

private:
  std::string pipeline;
  std::vector<std::string> flags;
  std::vector<PipelinePass> passes;
  /// The whole case, if a pass applies its schedule.
  OwningOpRef<ModuleOp> withSchedule;
};

/// Hands the compiler the user's text. Only a schedule has to be edited to stop
/// early, so only that is translated, and only then.
class WrittenSteps : public Steps {
public:
  WrittenSteps(OwningOpRef<ModuleOp> echo, OwningOpRef<ModuleOp> parsed,
               const Case &input)
      : input(input) {
    payload = std::move(echo);
    if (parsed || !input.pipeline.empty())
      own = create(parsed ? std::move(parsed) : payload->clone(), input);
  }

  bool isMissing() const override {
    return own ? own->isMissing()
               : !StringRef(input.text).contains("__transform_main");
  }
  std::vector<StepInfo> list() const override {
    return own ? own->list() : std::vector<StepInfo>{{"the schedule"}};
  }
  Compilation takeFirst(unsigned count) const override {
    Compilation compilation =
        own ? own->takeFirst(count)
            : Compilation{.module = payload.get().clone(),
                          .pipeline = count ? "" : kNoPasses.str(),
                          .flags = input.flags};
    if (!own || !input.pipeline.empty() || count >= list().size())
      compilation.written = input;
    return compilation;
  }
  Compilation takeBefore(unsigned step) const override {
    return own && input.pipeline.empty() ? own->takeBefore(step)
                                         : takeFirst(step);
  }
  Operation *getOp(unsigned step) const override {
    return own ? own->getOp(step) : nullptr;
  }
  SmallVector<unsigned> getCheckpoints() const override {
    return own ? own->getCheckpoints() : SmallVector<unsigned>();
  }
  int64_t getLargestSize() const override {
    return own ? own->getLargestSize() : 0;
  }

private:
  Case input;
  /// Null for a schedule that we cannot parse. That counts as one step.
  std::unique_ptr<Steps> own;
};
} // namespace

std::unique_ptr<Steps> Steps::create(OwningOpRef<ModuleOp> module,
                                     const Case &input) {
  if (input.pipeline.empty())
    return std::make_unique<ScheduleSteps>(std::move(module), input);
  return std::make_unique<PipelineSteps>(std::move(module), input);
}

std::unique_ptr<Steps> Steps::createAsWritten(OwningOpRef<ModuleOp> payload,
                                              OwningOpRef<ModuleOp> parsed,
                                              const Case &input) {
  return std::make_unique<WrittenSteps>(std::move(payload), std::move(parsed),
                                        input);
}
