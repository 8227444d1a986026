#include "check/CaseRunner.h"

#include "check/InertChanges.h"
#include "check/NamedBodies.h"
#include "check/Preconditions.h"
#include "core/ChildProcess.h"
#include "core/Pipeline.h"
#include "oracles/dialects/Records.h"
#include "oracles/dialects/iree/EncodedSignatures.h"
#include "oracles/trials/entry/Runnable.h"
#include "targets/Diagnostics.h"
#include "targets/Schedule.h"
#include "targets/external/Exchange.h"

#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace forall;

std::optional<Outcome> CaseRunner::load(const Case &input, unsigned firstStep,
                                        function_ref<bool()> mayStop) {
  if (loaded->key &&
      *loaded->key == std::tie(input, firstStep, settings.runsWhole))
    return std::nullopt;
  loaded->clear();
  Expected<Directives> directives = input.parseDirectives();
  if (!directives)
    return badInput(toString(directives.takeError()));
  context.allowUnregisteredDialects(false);
  if (std::optional<Outcome> problem = parse(input))
    return problem;
  if (std::optional<Remark> flaw = context.allowsUnregisteredDialects()
                                       ? findIllFormed(getSteps().getPayload())
                                       : std::nullopt) {
    flaw->text.insert(0, "the original program is ill-formed: ");
    return Outcome::of(Reason::BadInput, *flaw).at(Stage::Input);
  }
  if (mayStop && mayStop())
    return std::nullopt;
  if (firstStep) {
    Transformed earlier = apply(getSteps().takeFirst(firstStep));
    if (earlier.stop)
      return badInput("the earlier steps give no program to start from");
    loaded->base = std::move(earlier.module);
  }
  if (std::optional<Outcome> problem =
          loaded->judge
              .emplace(firstStep ? *loaded->base : getSteps().getPayload(),
                       options)
              .runOriginal(*directives,
                           {options.limits, options.fillsEmpty,
                            [&] { return getSteps().getLargestSize(); },
                            input.assumesContents, !settings.runsWhole,
                            input.inputs, input.assumesContents}))
    return problem;
  loaded->key = {input, firstStep, settings.runsWhole};
  return std::nullopt;
}

void CaseRunner::prefetch(ArrayRef<Case> inputs, Prefetch extent) {
  std::vector<Compilation> wanted;
  for (const Case &input : inputs)
    if (input.isAsWritten && targetMayRead(input))
      wanted.push_back(requestEcho(input));
  if (options.peer)
    options.peer->prefetch(wanted, compiling);
  options.target->prefetch(std::exchange(wanted, {}), compiling);
  if (extent == Prefetch::Reading)
    return;

  for (const Case &input : inputs) {
    if (parse(input) || getSteps().isMissing())
      continue;
    const Steps &steps = getSteps();
    wanted.push_back(steps.takeFirst(kAllSteps));
    for (unsigned count : steps.getCheckpoints())
      wanted.push_back(steps.takeFirst(count));
    for (unsigned step :
         llvm::seq(extent == Prefetch::EachStep ? steps.list().size() : 0)) {
      wanted.push_back(steps.takeFirst(step + 1));
      wanted.push_back(steps.takeBefore(step));
    }
  }
  options.target->prefetch(wanted, compiling);
}

Product CaseRunner::compileOnly(const Case &input) {
  if (parse(input) || getSteps().isMissing())
    return {};
  SmallVector<unsigned> counts = getSteps().getCheckpoints();
  counts.push_back(kAllSteps);
  std::string text;
  llvm::raw_string_ostream os(text);
  Product::Status status = Product::Unchanged;
  for (unsigned count : counts) {
    Transformed result = apply(getSteps().takeFirst(count));
    const std::optional<Outcome> &stop = result.stop;
    status = Product::Changed;
    if (stop &&
        (stop->is(Reason::UnknownOutput) || stop->is(Reason::SuspectOutput)))
      os << result.output;
    else if (stop && !stop->is<Declined>())
      return {stop->is<Broke>()          ? Product::Broken
              : stop->is(Reason::NotRun) ? Product::NotRun
                                         : Product::NotTaken};
    // A step of a schedule declines with an error, and a pass without one.
    else if (stop && stop->as<Declined>().isRefusal &&
             !input.pipeline.empty() && !interpretsSchedule(input.pipeline) &&
             !input.expectsErrors())
      return {Product::Failed, "failed"};
    else if (stop || result.isUnchanged ||
             isSameProgram(getSteps().getPayload(), *result.module))
      status = Product::Unchanged;
    else // The custom form of a named op leaves out its body.
      result.module->print(
          os, OpPrintingFlags().printGenericOpForm().useLocalScope());
    os << "\n";
  }
  return {status, digest(text)};
}

std::map<std::string, bool> CaseRunner::findActivePasses(const Case &input) {
  std::map<std::string, bool> active;
  if (!loadSteps(input) || getSteps().isMissing())
    return active;
  for (auto [number, step] : llvm::enumerate(getSteps().list())) {
    StringRef name = step.name;
    if (!name.consume_front(kPassStep) || active[name.str()] ||
        (number && isCleanUp(name)))
      continue;
    Transformed after = apply(getSteps().takeFirst(number + 1));
    if (after.stop) {
      active[name.str()] = after.stop->is<Broke>() ||
                           after.stop->is(Reason::UnknownOutput) ||
                           after.stop->as<Declined>().isRefusal;
      break;
    }
    if (number == 0 && !after.isUnchanged &&
        !isSameProgram(getSteps().getPayload(), *after.module)) {
      active[name.str()] = true;
      continue;
    }
    Transformed before = apply(getSteps().takeFirst(number));
    active[name.str()] =
        !before.stop && !isSameProgram(*before.module, *after.module);
  }
  if (llvm::any_of(active, [](auto &pass) { return !isCleanUp(pass.first); }))
    std::erase_if(active, [](auto &pass) { return isCleanUp(pass.first); });
  return active;
}

Budget CaseRunner::getBudget(const Case &input) const {
  // A dump shows the compiler's own lowering, so it needs none of ours.
  return {.effort = settings.effort,
          .seed = settings.effort == Effort::Sampled
                      ? llvm::xxh3_64bits(input.text)
                      : 0,
          .onlyInterprets = input.isPrinted,
          .skipsLowering = settings.skipsSim,
          .hidesConstants = input.isPrinted,
          .triesExtremes = settings.triesExtremes};
}

static bool isMeantToLosePrecision(const StepInfo &step) {
  StringRef name = step.name;
  return name.starts_with(kPassStep) && name.contains("iree-") &&
         name.contains("-demote-");
}

Judgement CaseRunner::judgeResult(Transformed result, unsigned count,
                                  Budget budget) const {
  Judgement judgement;
  Outcome &outcome = judgement.outcome;
  if (result.stop) {
    outcome = *result.stop;
    getOriginal().complete(outcome);
  } else if (result.isUnchanged ||
             isSameProgram(getJudge().getOriginal(), *result.module)) {
    outcome = result.refusal;
    getOriginal().complete(outcome);
    outcome.args.clear();
  } else {
    Transformed peer =
        settings.excusesPeer
            ? options.peer->apply(getSteps().takeFirst(count), compiling)
            : Transformed();
    budget.baseline = peer.stop ? nullptr : peer.module.get();
    budget.onlyInterprets |= settings.excusesPeer;
    restoreNamedBodies(*result.module);
    judgement = getJudge().compare(std::move(result.module), budget);
  }

  if (outcome.is(FaultKind::WrongValue) &&
      llvm::any_of(ArrayRef(getSteps().list()).take_front(count),
                   isMeantToLosePrecision))
    outcome = Outcome::make(NotJudged{Reason::MayDiffer,
                                      "the precision that a demotion leaves"},
                            "the programs differ, but a pass is meant to "
                            "narrow their numbers: " +
                                outcome.message.text)
                  .at(Stage::Interp);
  if (OwningOpRef<ModuleOp> echo;
      outcome.isFailure() && result.getEcho && (echo = result.getEcho()) &&
      !findInvalidIR(*echo) &&
      !getJudge()
           .compare(std::move(echo), {.onlyInterprets = true})
           .outcome.isOk())
    outcome =
        Outcome::make(
            Reason::RejectedInput,
            "the target changes what this program means just by reading it")
            .at(Stage::Transform);
  outcome.warnings = std::move(result.warnings);
  return judgement;
}

Outcome CaseRunner::checkCompilerAlone(const Case &input, StepRange range,
                                       Outcome problem) {
  // A test may be there to show that its text is rejected.
  if (problem.is(Reason::Unparsable) &&
      input.expectsError(problem.as<NotJudged>().complaint))
    return Outcome::of(Declined{.isRefusal = true}, problem.message)
        .at(Stage::Input);
  bool expectsError = input.expectsErrors(),
       isValid = problem.is(Reason::NoOutputs) || settings.compilesUndefined ||
                 (problem.getVerdict() == Verdict::Unsupported &&
                  settings.compilesUnsupported);
  if (!loaded->judge || range.begin || getSteps().isMissing() ||
      !(isValid || expectsError))
    return problem;

  Transformed result = apply(getSteps().takeFirst(range.end));
  if (result.stop) {
    result.stop->function = problem.function;
    return (expectsError && result.stop->as<Declined>().isRefusal) ||
                   (isValid && result.stop->is<Broke>())
               ? *result.stop
               : problem;
  }
  // A compiler that changes nothing has declined, if no function has outputs,
  // or if the program is a test of that compiler.
  result.refusal.function = problem.function;
  bool isOwnTest = problem.getVerdict() == Verdict::Unsupported &&
                   input.isAsWritten && options.target->capabilities.readsText;
  return (isOwnTest ||
          (problem.is(Reason::NoOutputs) && !getOriginal().findLeftOut())) &&
                 (result.isUnchanged ||
                  isSameProgram(getSteps().getPayload(), *result.module))
             ? result.refusal
             : problem;
}

Outcome CaseRunner::checkWithoutRun(const Case &input, StepRange range) {
  if (std::optional<Outcome> problem = load(input, 0, [] { return true; }))
    return *problem;
  Transformed result = apply(getSteps().takeFirst(range.end));
  // Casts can hide sizes that disagree, which a run would have shown.
  if (Compilation folding = getSteps().takeFirst(0);
      result.stop && result.stop->is(Breakage::InvalidIR)) {
    folding.pipeline = anchorPipeline("canonicalize");
    if (Transformed folded = apply(std::move(folding));
        folded.stop && folded.stop->is(Breakage::InvalidIR))
      return badInput("the program is invalid once it is canonicalized");
  }
  // A pass may rightly take long over a large program. Where the input may be
  // undefined, only the compiler's own verifier can blame the output.
  if (result.stop && !result.stop->is(Breakage::Hang) &&
      !result.stop->is(Reason::SuspectOutput))
    return *result.stop;
  return !result.stop && result.isUnchanged
             ? result.refusal
             : Outcome::make(Reason::OnlyCompiled,
                             "the steps give valid IR, which was not run")
                   .at(Stage::Transform);
}

Judgement CaseRunner::check(const Case &input, StepRange range) {
  if (input.isOnlyCompiled)
    return {checkWithoutRun(input, range)};
  Judgement judgement = checkAsGiven(input, range);
  if (!judgement.outcome.is(Reason::Unsupported) || !input.isAsWritten ||
      input.pipeline.empty() || !targetMayRead(input) || !loadSteps(input))
    return judgement;
  OwningOpRef<ModuleOp> payload = getSteps().getPayload().clone();
  if (!encodeInsideFunctions(*payload))
    return judgement;
  Case plain = input;
  plain.text = writeForTool(*payload, {});
  Judgement other = checkAsGiven(plain, range);
  other.outcome.notes.push_back(
      {"the encodings of arguments and results were set and unset inside "
       "each function, as the pass chooses their layouts"});
  // What else goes wrong may come from that edit.
  bool counts = other.outcome.is<Passed>() || other.outcome.is<Miscompiled>();
  return std::move(counts ? other : judgement);
}

Judgement CaseRunner::checkAsGiven(const Case &input, StepRange range) {
  bool isInert = false;
  auto changesOnlyAdvice = [&] {
    // Another tool's reply is kept, and its crash does not end this process.
    if (!input.isAsWritten || !options.target->capabilities.readsText ||
        range.begin || getSteps().isMissing() ||
        !getSteps().getCheckpoints().empty())
      return false;
    Transformed result = apply(getSteps().takeFirst(range.end));
    return isInert = !result.stop &&
                     differOnlyInInertAttributes(getSteps().getPayload(),
                                                 *result.module);
  };
  if (std::optional<Outcome> problem =
          load(input, range.begin, changesOnlyAdvice))
    return {checkCompilerAlone(input, range, std::move(*problem))};
  if (isInert) {
    Outcome outcome = Outcome::make(Passed(), "").at(Stage::Transform);
    outcome.notes = {{"only attributes that carry no meaning have changed"}};
    return {outcome};
  }
  const Steps &steps = getSteps();
  if (steps.isMissing())
    return {badInput("there is no @__transform_main and no RUN line with "
                     "passes; add a schedule, or give "
                     "--script or --pass-pipeline")};

  SmallVector<unsigned> checkpoints;
  if (range.end == kAllSteps && options.executors.has(Executor::Interp))
    checkpoints = steps.getCheckpoints();
  std::optional<Outcome> early;
  const unsigned *nextCheckpoint = checkpoints.begin();
  auto passesCheckpoint = [&](Transformed result) {
    if (unsigned count = *nextCheckpoint++; count > range.begin)
      if (Judgement own =
              judgeResult(std::move(result), count, {.onlyInterprets = true});
          !own.outcome.isOk())
        early = std::move(own.outcome);
    return !early;
  };
  Compilation whole = steps.takeFirst(range.end);
  if (!checkpoints.empty() && options.target->capabilities.pausesAtCheckpoints)
    whole.onCheckpoint = passesCheckpoint;
  else
    for (unsigned count : checkpoints)
      if (!passesCheckpoint(apply(steps.takeFirst(count))))
        return {*early};

  Transformed result = apply(std::move(whole));
  // Leak the module: the checkpoint may have found its use lists broken.
  if (early)
    (void)result.module.release();
  Judgement judgement =
      early ? Judgement{*early}
            : judgeResult(std::move(result), range.end, getBudget(input));
  if (judgement.outcome.is<Miscompiled>())
    if (StringRef broken = findBrokenPrecondition(range, getBudget(input));
        !broken.empty())
      return {badInput(broken + "; an ARGS line can set the sizes")};
  return judgement;
}

StringRef CaseRunner::findBrokenPrecondition(StepRange range,
                                             Budget budget) const {
  budget.onlyInterprets = true;
  // A pass may apply the schedule, whose steps then are not those of the case.
  std::unique_ptr<Steps> inner;
  if (Compilation first = getSteps().takeFirst(1);
      range.begin == 0 && interpretsSchedule(first.pipeline)) {
    inner = Steps::create(std::move(first.module), {.flags = first.flags});
    range = {};
  }
  const Steps &schedule = inner ? *inner : getSteps();
  std::vector<PipelinePass> passes =
      splitPipeline(schedule.takeFirst(kAllSteps).pipeline);
  unsigned end = std::min<size_t>(range.end, schedule.list().size());
  for (unsigned number = range.begin; number < end; ++number) {
    bool isConfigured =
        number < passes.size() && usesConfiguredVectorSizes(passes[number]);
    StringRef precondition = isConfigured
                                 ? kConfiguredVectorSizes
                                 : getPrecondition(schedule.getOp(number));
    if (precondition.empty())
      continue;
    Transformed before = apply(schedule.takeBefore(number));
    if (before.stop)
      return "";
    if (isConfigured)
      assertConfiguredVectorSizes(*before.module);
    else
      assertPrecondition(schedule.getOp(number), *before.module);
    if (getJudge()
            .compare(std::move(before.module), budget)
            .outcome.is(FaultKind::FailedAssertion))
      return precondition;
  }
  return "";
}

Judgement CaseRunner::compare(const Case &before, const Case &after) {
  if (std::optional<Outcome> problem = load(before))
    return {*problem};
  ChildProcess::enterStage(Stage::Input);
  Outcome problem;
  OwningOpRef<ModuleOp> version = parseText(after, problem, /*verifies=*/false);
  if ((after.isAsWritten || !version) && targetMayRead(after)) {
    if (Transformed echo = apply(requestEcho(after)); !echo.stop)
      version = std::move(echo.module);
    else if (!version)
      problem = std::move(*echo.stop);
    ChildProcess::enterStage(Stage::Input);
  }
  if (!version)
    return {problem};
  eraseSchedule(*version);
  if (std::optional<Outcome> invalid = findInvalidIR(*version))
    return {*invalid};
  if (getEntryPoints(*version).empty() && !needsPreparation(*version))
    return {badInput(after.name + " has no func.func with a body")};
  if (isSameProgram(getJudge().getOriginal(), *version))
    return {Outcome::make(Declined(), "the two programs are the same")
                .at(Stage::Transform)};
  return getJudge().compare(std::move(version), getBudget(before));
}
