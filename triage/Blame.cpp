#include "triage/Blame.h"

#include "core/Files.h"
#include "targets/Schedule.h"
#include "triage/Traits.h"

#include "llvm/ADT/StringExtras.h"

using namespace forall;
namespace json = llvm::json;

static json::Value listSteps(CaseRunner &runner, const Case &input,
                             const json::Value &) {
  json::Array names;
  if (!runner.getOptions().pipeline.empty())
    return json::Array{"pass pipeline"};
  if (!runner.load(input)) {
    mlir::OwningOpRef<mlir::ModuleOp> module = runner.cloneUpTo(UINT_MAX);
    for (mlir::Operation *step : getSteps(*module))
      names.push_back(jsonText(getStepName(step)));
  }
  return names;
}

static json::Value listTraits(CaseRunner &runner, const Case &input,
                              const json::Value &step) {
  if (runner.load(input))
    return json::Array();
  return findTraits(runner, *step.getAsInteger());
}

/// Gives `ifDead` alone if the child dies of the question.
static std::vector<std::string>
askForList(Sandbox &sandbox, Sandbox::Query query, const Case &input,
           const json::Value &details, StringRef ifDead) {
  std::vector<std::string> items;
  json::Path::Root root;
  // The first death may be an earlier case's doing.
  for (int attempt = 0; attempt < 2; ++attempt)
    if (std::optional<json::Value> answer = sandbox.ask(query, input, details);
        answer && fromJSON(*answer, items, root))
      return items;
  return {ifDead.str()};
}

/// Whether a crash or hang with `frames` happened inside a step called `name`.
static bool isInside(ArrayRef<std::string> frames, StringRef name) {
  std::string op = llvm::convertToCamelFromSnakeCase(name.rsplit('.').second,
                                                     /*capitalizeFirst=*/true);
  return !op.empty() && llvm::any_of(frames, [&](StringRef frame) {
    return frame.ends_with(op + "::apply") || frame.ends_with(op + "Op::apply");
  });
}

static bool givesNullHandle(const Outcome &outcome) {
  return outcome.verdict == Verdict::Declined &&
         StringRef(outcome.message.text)
             .starts_with("attempting to assign a null payload op");
}

/// A memory error may not show in the shortest schedule that has it. Its stack
/// then points to an earlier step than the first that fails.
static unsigned findCulprit(ArrayRef<std::string> steps,
                            const Failure &failure) {
  // The step that trips over a dangling handle is not the one that made it.
  bool isDangling =
      hasDanglingHandle(failure.outcome) ||
      (StringRef(steps[failure.step]).starts_with("transform.apply_") &&
       findCrashSite(failure.outcome.frames) ==
           "mlir::transform::TransformState::applyTransform");
  for (unsigned step = failure.step + !isDangling; step-- > failure.base;)
    if (isDangling ? !StringRef(steps[step]).starts_with("transform.apply_")
                   : isInside(failure.outcome.frames, steps[step]))
      return step;
  return failure.step;
}

SmallVector<Failure, 1> forall::blame(Sandbox &sandbox, const Case &input,
                                      const Outcome &outcome, IsKnown isKnown) {
  sandbox.prefetch(input, /*forBlame=*/true);
  std::vector<std::string> steps =
      askForList(sandbox, listSteps, input, nullptr, "no step");
  if (steps.empty())
    steps.emplace_back("no step");
  SmallVector<Failure, 1> failures;
  Outcome last = outcome;
  for (unsigned base = 0;;) {
    Failure failure{base, base};
    bool withSim = last.isAfterLowering();
    for (; failure.step + 1 < steps.size(); ++failure.step) {
      failure.outcome =
          sandbox.probe(input, {base, failure.step + 1},
                        withSim || !sandbox.getOptions().executors.interp);
      if (isFailure(failure.outcome.verdict))
        break;
      // The whole schedule got past this step, so it reads what it must not.
      if (givesNullHandle(failure.outcome)) {
        failure.outcome = last;
        break;
      }
    }
    if (failure.step + 1 == steps.size())
      failure.outcome = last;
    failure.step = findCulprit(steps, failure);
    failure.stepName = steps[failure.step];
    failure.signature = Signature::of(
        failure.stepName, failure.outcome,
        askForList(sandbox, listTraits, input, failure.step, kUnknownTraits));
    failures.push_back(failure);

    base = failure.step + 1;
    if (base == steps.size() || failure.outcome.executed.empty() ||
        !isKnown(failure.signature))
      return failures;
    last = sandbox.probe(input, {base});
    if (!isFailure(last.verdict))
      return failures;
  }
}

static json::Value printPayload(CaseRunner &runner, const Case &input,
                                const json::Value &count) {
  if (runner.load(input))
    return "";
  unsigned numSteps = *count.getAsInteger();
  mlir::OwningOpRef<mlir::ModuleOp> module = runner.cloneUpTo(numSteps);
  if (numSteps == 0)
    eraseSchedule(*module);
  else
    module = runner.apply(std::move(module)).module;
  // IR that does not verify may not survive its own destruction.
  return module ? jsonText(printIR(module.release())) : "";
}

std::string forall::printAfter(Sandbox &sandbox, const Case &input,
                               unsigned count) {
  std::optional<json::Value> text = sandbox.ask(printPayload, input, count);
  return text ? text->getAsString()->str() : "";
}
