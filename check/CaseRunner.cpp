#include "check/CaseRunner.h"

#include "compiler/IREECodegen.h"
#include "compiler/lowering/Lowering.h"
#include "core/ChildProcess.h"
#include "targets/Diagnostics.h"
#include "targets/Schedule.h"

using namespace mlir;
using namespace forall;

static Outcome at(StringRef stage, Outcome outcome) {
  return std::move(outcome).at(stage);
}

static Outcome badInput(const Twine &message) {
  return at("input", Outcome::make(Verdict::BadInput, message));
}

OwningOpRef<ModuleOp> CaseRunner::parseText(const Case &input, Outcome &problem,
                                            bool verifies) const {
  std::optional<Outcome> unfit = screenText(input, options.maxDepth);
  if (!unfit)
    return parseAnyDialect(context, input, problem, verifies);
  problem = std::move(*unfit);
  return nullptr;
}

std::optional<Outcome> CaseRunner::parse(const Case &input) {
  Outcome problem;
  isApart = false;
  context.allowUnregisteredDialects(false);
  if (!(module = parseText(input, problem)))
    return problem;
  if (!options.script)
    return std::nullopt;
  OwningOpRef<ModuleOp> script = parseText(*options.script, problem);
  if (!script)
    return problem;
  if (!findSchedule(*script))
    return badInput(options.script->name + " has no @__transform_main");
  // The script may be another case, whose payload is not wanted.
  script->walk([](func::FuncOp function) { function.erase(); });
  eraseSchedule(*module);
  module->push_back(script.release());
  return std::nullopt;
}

std::optional<Outcome> CaseRunner::load(const Case &input, unsigned firstStep) {
  if (loaded == std::tie(input.name, input.text, firstStep))
    return std::nullopt;
  ChildProcess::enterPhase("input");
  loaded.reset();
  references = {};
  Expected<Directives> directives = input.parseDirectives();
  if (!directives)
    return badInput(toString(directives.takeError()));
  if (std::optional<Outcome> problem = parse(input))
    return problem;
  if (Operation *stray = findStrayOp(*module)) {
    Outcome problem = badInput("");
    problem.message =
        makeRemark(stray->getLoc(), strfmt("'{0}' is in the schedule, but is "
                                           "no transform op that is known here",
                                           stray->getName()));
    return problem;
  }
  if (firstStep == 0) {
    original = detachSchedule(*module);
    isApart = bool(original);
    if (isApart)
      std::swap(original, module);
    else
      original = clonePayload(*module);
  } else {
    Transformed earlier = apply(cloneUpTo(firstStep));
    if (earlier.stop)
      return badInput("the earlier steps give no program to start from");
    original = std::move(earlier.module);
  }
  ChildProcess::enterPhase("reference");
  if (std::optional<Outcome> problem = references.run(
          *original, *directives, {options.limits, options.fillsEmpty, [&] {
                                     return getLargestSize(*module);
                                   }}))
    return problem;
  loaded = {input.name, input.text, firstStep};
  return std::nullopt;
}

Transformed CaseRunner::apply(OwningOpRef<ModuleOp> whole) const {
  return options.target->apply(std::move(whole), options.pipeline);
}

void CaseRunner::prefetch(ArrayRef<Case> inputs, bool forBlame) {
  loaded.reset();
  std::vector<OwningOpRef<ModuleOp>> wanted;
  for (const Case &input : inputs) {
    ChildProcess::enterPhase("input");
    if (parse(input) || (options.pipeline.empty() && !findSchedule(*module)))
      continue;
    wanted.push_back(cloneUpTo(UINT_MAX));
    if (!options.pipeline.empty())
      continue;
    for (unsigned count : getCheckpoints(*module))
      wanted.push_back(cloneUpTo(count));
    for (unsigned step = 0; forBlame && step < getSteps(*module).size();
         ++step) {
      wanted.push_back(cloneUpTo(step + 1));
      markOperands(*wanted.emplace_back(cloneUpTo(UINT_MAX)), step);
    }
  }
  options.target->prefetch(
      llvm::map_to_vector(wanted, [](auto &owner) { return owner.get(); }),
      options.pipeline);
}

OwningOpRef<ModuleOp> CaseRunner::cloneUpTo(unsigned count) const {
  OwningOpRef<ModuleOp> copy = (isApart ? original : module).get().clone();
  if (isApart)
    copy->push_back(module.get().clone());
  keepSteps(*copy, count);
  return copy;
}

/// Lowers `version` in place. What cannot be lowered is `unsupported`.
std::optional<Outcome> CaseRunner::lower(ModuleOp version) const {
  ChildProcess::enterPhase("lower");
  DiagnosticLog log(&context);
  if (failed(lowerToGpu(version)))
    return at("lower", log.toOutcome(Verdict::Unsupported, "lowering failed"));
  std::optional<Outcome> invalid = findInvalidIR(version);
  if (!invalid)
    return std::nullopt;
  invalid->verdict = Verdict::Unsupported;
  return at("lower", *invalid);
}

std::optional<Outcome>
CaseRunner::lowerOriginal(OwningOpRef<ModuleOp> &result) const {
  result = original.get().clone();
  return lower(*result);
}

OwningOpRef<ModuleOp> CaseRunner::cloneLowered() const {
  return lowered ? lowered.get().clone() : nullptr;
}

std::optional<Outcome> CaseRunner::simulate(ModuleOp version) const {
  ChildProcess::enterPhase("sim");
  std::optional<Outcome> failure = interpret(version);
  return failure ? std::optional(at("sim", *failure)) : std::nullopt;
}

std::optional<Outcome> CaseRunner::simulateOriginal() const {
  OwningOpRef<ModuleOp> version;
  std::optional<Outcome> obstacle = lowerOriginal(version);
  return obstacle ? obstacle : simulate(*version);
}

void CaseRunner::judgeLowered(OwningOpRef<ModuleOp> version, Outcome &outcome) {
  SmallVector<StringRef> all = options.executors.getLowered();
  if (!isGpuMapped(*version)) {
    if (!options.executors.interp)
      outcome.skip(all, "not-mapped", {"no loop is mapped to a GPU"});
    return;
  }
  // Bufferization makes use of its freedom with the contents of empty tensors.
  if (references.isFilled())
    return outcome.skip(all, "fill-empty",
                        {"lowered, an empty tensor may hold anything"});
  if (skipsSim)
    return outcome.skip(all, "lowering", {"lowering crashes on the original"});
  if (std::optional<Outcome> obstacle = lower(*version))
    return outcome.skip(all, "lowering", obstacle->message);
  lowered = std::move(version);
  if (!options.executors.sim)
    return;

  std::optional<Outcome> failure = simulate(*lowered);
  if (failure && !isFailure(failure->verdict))
    return outcome.skip({"sim"}, "unsupported", failure->message);
  if (std::optional<Outcome> own = failure ? simulateOriginal() : failure) {
    lowered = nullptr;
    own->message.text.insert(0, "the original does not survive lowering: ");
    return outcome.skip(all, "lowering", own->message);
  }
  if (failure) {
    failure->executed = std::move(outcome.executed);
    outcome = std::move(*failure);
  }
  outcome.stage = "sim";
  outcome.executed.emplace_back("sim");
}

Outcome CaseRunner::judge(OwningOpRef<ModuleOp> version, bool withSim) {
  const Executors &executors = options.executors;
  bool isRestructured = differInStructure(*original, *version);
  std::optional<Outcome> unchecked = references.findUnchecked(*version);
  wrapKernelsInLaunches(*version);
  Outcome outcome = at("interp", Outcome::make(Verdict::Pass, ""));
  if (executors.interp) {
    ChildProcess::enterPhase("interp");
    outcome = at("interp", interpret(*version).value_or(outcome));
    if (getExitCode(outcome.verdict) != ExitTrouble)
      outcome.executed.emplace_back("interp");
  }
  if (outcome.verdict == Verdict::Pass && !executors.getLowered().empty() &&
      (withSim || !executors.interp))
    judgeLowered(std::move(version), outcome);
  outcome.isRestructured = isRestructured;
  if (unchecked && outcome.verdict == Verdict::Pass) {
    lowered = nullptr;
    return *unchecked;
  }
  if (executors.getDevices().empty())
    outcome.requireExecution();
  if (outcome.verdict == Verdict::Pass)
    references.annotate(outcome);
  if (outcome.args.empty())
    outcome.args = references.runs.front().second.args;
  return outcome;
}

Outcome CaseRunner::checkUpTo(unsigned count, bool isLast) {
  Transformed result = apply(cloneUpTo(count));
  Outcome outcome;
  if (result.stop) {
    outcome = *result.stop;
    outcome.args = references.runs.front().second.args;
    // Broken use lists make even the destruction of the IR unsafe.
    if (outcome.verdict == Verdict::InvalidIR)
      (void)result.module.release();
  } else if (result.isUnchanged || isSameProgram(*original, *result.module)) {
    outcome = result.refusal;
  } else {
    outcome = judge(std::move(result.module), isLast);
  }
  OwningOpRef<ModuleOp> echo;
  if (isFailure(outcome.verdict) && result.getEcho &&
      (echo = result.getEcho()) && !findInvalidIR(*echo) && interpret(*echo)) {
    outcome = at(
        "transform",
        Outcome::make(
            Verdict::Unsupported,
            "the target changes what this program means just by reading it"));
    outcome.skipped["target"] = "input";
  }
  outcome.warnings = std::move(result.warnings);
  return outcome;
}

Outcome CaseRunner::check(const Case &input, StepRange steps) {
  lowered = nullptr;
  if (std::optional<Outcome> problem = load(input, steps.begin))
    return *problem;
  if (!options.pipeline.empty())
    return checkUpTo(UINT_MAX, /*isLast=*/true);
  if (!findSchedule(*module))
    return badInput("there is no @__transform_main; add a schedule, or give "
                    "--script or --pass-pipeline");
  if (steps.end == UINT_MAX && options.executors.interp)
    for (unsigned count : getCheckpoints(*module))
      if (count > steps.begin)
        if (Outcome outcome = checkUpTo(count, /*isLast=*/false);
            getExitCode(outcome.verdict) != ExitOk)
          return outcome;
  return checkUpTo(steps.end, /*isLast=*/true);
}

Outcome CaseRunner::compare(const Case &before, const Case &after) {
  lowered = nullptr;
  if (std::optional<Outcome> problem = load(before))
    return *problem;
  ChildProcess::enterPhase("input");
  Outcome problem;
  OwningOpRef<ModuleOp> version = parseText(after, problem, /*verifies=*/false);
  if (!version)
    return problem;
  eraseSchedule(*version);
  if (std::optional<Outcome> invalid = findInvalidIR(*version))
    return at("verify", *invalid);
  if (getEntryPoints(*version).empty())
    return badInput(after.name + " has no func.func with a body");
  if (isSameProgram(*original, *version))
    return at("transform", Outcome::make(Verdict::Declined,
                                         "the two programs are the same"));
  return judge(std::move(version), /*withSim=*/true);
}

Outcome CaseRunner::checkOriginalUnderSim(const Case &input) {
  if (std::optional<Outcome> problem = load(input))
    return *problem;
  return simulateOriginal().value_or(Outcome::make(Verdict::Pass, ""));
}
