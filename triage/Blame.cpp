#include "triage/Blame.h"

#include "core/Pipeline.h"
#include "triage/Traits.h"

using namespace forall;

namespace {
struct FindTraits {
  Case input;
  unsigned step = 0;
  /// If set, the step is the first of this name instead.
  std::string stepName;
  FORALL_FIELDS(input, step, stepName)

  std::vector<std::string> serve(CaseRunner &runner) const {
    // Most traits need no run, and a crash may be of a program that has none.
    if (input.isOnlyCompiled || runner.load(input))
      if (input.driver != Driver::Opt || !runner.loadSteps(input))
        return {kUnknownTraits.str()};
    if (input.driver != Driver::Opt)
      return findModelTraits(runner);
    if (stepName.empty())
      return findTraits(runner, step);
    std::vector<StepInfo> steps = runner.getSteps().list();
    auto named = std::ranges::find(steps, stepName, &StepInfo::name);
    return named == steps.end() ? std::vector{kUnknownTraits.str()}
                                : findTraits(runner, named - steps.begin());
  }
};
} // namespace

std::vector<std::string> forall::findStepTraits(Sandbox &sandbox,
                                                const Case &input,
                                                StringRef stepName,
                                                const Settings &settings) {
  return sandbox.ask(FindTraits{input, 0, stepName.str()}, settings)
      .value_or(std::vector{kUnknownTraits.str()});
}

/// Whether a crash or hang with `frames` happened inside a step called `name`.
static bool isInside(ArrayRef<std::string> frames, StringRef name) {
  std::string op = llvm::convertToCamelFromSnakeCase(name.rsplit('.').second,
                                                     /*capitalizeFirst=*/true);
  return !op.empty() && llvm::any_of(frames, [&](StringRef frame) {
    return frame.ends_with(op + "::apply") || frame.ends_with(op + "Op::apply");
  });
}

/// A memory error may not show in the shortest list of steps that has it. Its
/// stack then points to an earlier step than the first that fails. A crash in
/// the transform interpreter itself is about a handle, and so points to the
/// latest step that has begun and makes handles.
static unsigned followStack(ArrayRef<StepInfo> steps, const Failure &failure) {
  ArrayRef<std::string> frames = failure.outcome.as<Broke>().frames;
  bool hasBegun = !hasDanglingHandle(failure.outcome);
  bool isInInterpreter = !hasBegun || findCrashSite(frames).starts_with(
                                          "mlir::transform::TransformState::");
  for (unsigned step = failure.step + hasBegun;
       step-- > (hasBegun ? failure.base : 0);)
    if (isInInterpreter ? steps[step].makesHandles
                        : isInside(frames, steps[step].name))
      return step;
  return failure.step;
}

Failure forall::blameStep(const History &history, unsigned base,
                          const Outcome &whole) {
  ArrayRef<StepInfo> steps = history.steps;
  Failure failure{findWrongStep(history, base, whole), base};
  failure.step = followStack(steps, failure);
  // A handle may dangle since a step whose wrong values are known.
  if (failure.step < base)
    failure.base = 0;
  failure.stepName = steps[failure.step].name;
  return failure;
}

/// Most passes fold what they meet. If `input` fails as in `failure` with no
/// pass, or with the canonicalizer in place of the blamed one: that case and
/// its outcome.
static std::optional<std::pair<Case, Outcome>>
findPlainerFailure(Sandbox &sandbox, const Case &input, const Failure &failure,
                   const Settings &settings) {
  std::vector<PipelinePass> passes = splitPipeline(input.pipeline);
  if (input.driver != Driver::Opt || failure.step >= passes.size() ||
      failure.base || failure.isKnown || interpretsSchedule(input.pipeline) ||
      !failure.outcome.isFailure() || failure.outcome.is(Breakage::Hang) ||
      failure.outcome.isAfterLowering() ||
      passes[failure.step].name == "canonicalize")
    return std::nullopt;
  passes.resize(failure.step + 1);
  passes.back() = {.name = "canonicalize",
                   .command = passes.back().command,
                   .isFlag = passes.back().isFlag};
  SmallVector<std::string> pipelines = {joinPipeline(passes)};
  if (failure.step == 0 && failure.outcome.is<Broke>() && !input.isAsWritten)
    pipelines.insert(pipelines.begin(), kNoPasses.str());
  Signature like = Signature::of("", failure.outcome, {}).widen();
  for (const std::string &pipeline : pipelines) {
    Case plainer = input;
    plainer.pipeline = pipeline;
    if (Outcome outcome = sandbox.probe(plainer, settings);
        like.matches(Signature::of("", outcome, {})))
      return {{plainer, outcome}};
  }
  return std::nullopt;
}

SmallVector<Failure, 1> forall::blame(Sandbox &sandbox, const Case &input,
                                      const Outcome &outcome, Settings settings,
                                      IsKnown isKnown) {
  SmallVector<Failure, 1> failures;
  auto add = [&](Failure failure, std::vector<std::string> traits) {
    failure.signature =
        Signature::of(failure.stepName, failure.outcome, std::move(traits));
    failure.isKnown = isKnown && isKnown(input, failure);
    failures.push_back(std::move(failure));
  };
  if (const auto &ops = outcome.as<Miscompiled>().misconverted; !ops.empty()) {
    add({{0, outcome},
         0,
         kPassStep.str() +
             getInfo(outcome.executed.back()).conversionPass.str()},
        ops);
    return failures;
  }

  settings = settings.toRepeat(outcome);
  settings.skipsSim = false;
  sandbox.prefetch(input, settings, Prefetch::EachStep);
  Outcome rest = outcome;
  for (unsigned base = 0;;) {
    bool skipsSim = !rest.isAfterLowering() &&
                    sandbox.getOptions().executors.has(Executor::Interp);
    std::unique_ptr<History> history = History::of(
        sandbox, input, rest, settings.with(&Settings::skipsSim, skipsSim));
    Failure failure = blameStep(*history, base, rest);
    bool isOfSteps = input.driver == Driver::Opt;
    // A crash or a diagnostic says more of its cause than a whole model's ops
    // do.
    add(failure,
        !isOfSteps && !rest.is<Miscompiled>()
            ? std::vector<std::string>()
            : sandbox
                  .askEach(ArrayRef{FindTraits{input, failure.step}}, settings)
                  .front()
                  .value_or(std::vector{kUnknownTraits.str()}));
    if (auto plainer =
            findPlainerFailure(sandbox, input, failures.back(), settings)) {
      failures =
          blame(sandbox, plainer->first, plainer->second, settings, isKnown);
      failures.back().plainerPipeline = plainer->first.pipeline;
      return failures;
    }
    base = failure.step + 1;
    if (!failures.back().isKnown || base == history->steps.size() ||
        !failure.outcome.is<Miscompiled>() || !isOfSteps)
      return failures;
    rest = sandbox.probe(input, settings, {base});
    if (!rest.isFailure())
      return failures;
  }
}
