#include "triage/Triage.h"

#include "check/ModelCheck.h"
#include "core/Files.h"
#include "core/Pipeline.h"
#include "triage/Cause.h"
#include "triage/Confirm.h"
#include "triage/Reducer.h"
#include "triage/Replay.h"
#include "triage/Shrink.h"
#include "triage/Spelling.h"
#include "triage/StockTools.h"
#include "triage/Title.h"

using namespace forall;

/// In how many fresh processes a case is run, to learn whether it is flaky.
constexpr unsigned kNumConfirmations = 3;
/// How many times as many it gets to show a miscompile again.
constexpr unsigned kPatience = 4;

namespace {
struct PrintInputs {
  Case input;
  FORALL_FIELDS(input)

  std::string serve(CaseRunner &runner) const {
    constexpr int64_t kMostCells = 256, kMostFirst = 16;
    std::string text;
    if (!runner.load(input))
      for (auto [number, argument] :
           llvm::enumerate(runner.getReferences().front().second.arguments))
        text +=
            countElements(argument.shape) <= kMostCells
                ? strfmt("argument {0}:\n{1}\n", number, argument.print())
                : strfmt("argument {0} has the shape [{1}], and starts "
                         "with:\n{2}\n",
                         number, joined(argument.shape),
                         Tensor{argument.type,
                                {int64_t(std::min<size_t>(
                                    kMostFirst, argument.cells.size()))},
                                ArrayRef(argument.cells).take_front(kMostFirst)}
                             .print());
    return text;
  }
};

} // namespace

/// `input` as it is stored: with a RUN line, and the verdict that it earns.
static Case addHeader(const Case &input, const Outcome &outcome,
                      const CheckOptions &options) {
  std::string flags = options.fillsEmpty ? " --fill-empty" : "";
  if (outcome.stage > Stage::Codegen && input.driver == Driver::Opt)
    flags += " --exec interp," + getName(outcome.stage).str();
  std::string hint = flags.empty() ? "" : "// Check it with" + flags + ".\n";
  return {.name = "case.mlir",
          .text =
              strfmt("// RUN: {0}\n// FORMAT: {1}\n// EXPECT: {2}\n",
                     getRunLine(input, options), kCaseFormat,
                     getName(outcome.getVerdict())) +
              (StringRef(input.text).contains(hint) ? "" : hint) +
              input.withoutDirectives({"RUN", "FORMAT", "EXPECT", "FEATURES"}),
          .pipeline = input.pipeline,
          .flags = input.flags,
          .assumesContents = true,
          .driver = input.driver};
}

/// The sizes and scalars of an ARGS line, one to a line.
static std::string describeArgs(StringRef args) {
  std::string text;
  for (auto [number, entry] :
       llvm::enumerate(llvm::to_vector(llvm::split(args, ", "))))
    if (!entry.empty() && entry != "_")
      text += strfmt("argument {0}: {1}\n", number, entry);
  return text;
}

/// A step may be a pipeline, or run one. If a pass in there is wrong alone,
/// this gives its finding, which also stands for `outer`, the finding of
/// `stored`. If the pass is wrong only there, `outer` gets its name.
static std::optional<Triaged> triageInnerPass(Sandbox &sandbox,
                                              const Case &stored,
                                              Finding &outer,
                                              const TriageOptions &options) {
  std::vector<PipelinePass> passes = splitPipeline(stored.pipeline);
  std::optional<Case> own =
      passes.empty() || interpretsSchedule(stored.pipeline) ||
              outer.outcome.is(Breakage::Hang) || !outer.outcome.isFailure()
          ? std::nullopt
          : respellCase(sandbox, stored);
  if (!own)
    return std::nullopt;
  std::unique_ptr<History> history =
      recordModel(sandbox, *own, outer.outcome, options.settings);
  unsigned step = findWrongStep(*history, 0, outer.outcome).step;
  std::optional<Case> alone = history->isolate(step);
  if (!alone || history->steps[step].name == outer.stepName)
    return std::nullopt;
  outer.innerPass = splitPipeline(alone->pipeline).front().name;
  auto failure = replayPass(sandbox, *alone, stored.flags, stored.pipeline);
  // Alone, the pass may meet another bug.
  if (!failure || Signature::of("", failure->second, {}).widen().verdicts !=
                      Signature::of("", outer.outcome, {}).widen().verdicts)
    return std::nullopt;
  Triaged inner = triage(sandbox, failure->first,
                         {.budget = options.budget,
                          .known = options.known,
                          .seconds = options.seconds,
                          .isSmall = true,
                          .settings = options.settings});
  if (!inner.finding)
    return std::nullopt;
  inner.finding->signatures = {inner.finding->signatures.front(),
                               outer.signatures.front()};
  inner.finding->pipelineCommand = getRunLine(stored, sandbox.getOptions());
  inner.finding->files[kPipelineCaseFile.str()] =
      addHeader(*own, outer.outcome, sandbox.getOptions()).text;
  inner.finding->files["original.mlir"] = outer.getFile("original.mlir");
  return inner;
}

static void gatherEvidence(Sandbox &sandbox, const Case &stored,
                           const Failure &failure, const Settings &settings,
                           Finding &finding) {
  auto addFile = [&](const char *name, const std::string &text) {
    if (!text.empty())
      finding.files[name] = text;
  };
  const Outcome &outcome = finding.outcome;
  finding.command = getRunLine(stored, sandbox.getOptions());
  // Other inputs than the first are in the outcome's notes.
  finding.inputs = outcome.as<Miscompiled>().inputs == Inputs::First
                       ? sandbox.ask(PrintInputs{stored}).value_or("")
                       : describeArgs(outcome.args);
  if (!failure.outcome.as<Miscompiled>().misconverted.empty()) {
    finding.stockDetail = "it takes a device to show it";
    return;
  }
  std::unique_ptr<History> history =
      History::of(sandbox, stored, outcome, settings.toRepeat(outcome));
  unsigned step = std::min<size_t>(failure.step, history->steps.size() - 1);
  auto print = [&](unsigned count) {
    std::string own = stored.driver == Driver::Opt
                          ? respellPayload(sandbox, stored, count)
                          : "";
    return own.empty() ? history->print(count) : own;
  };
  addFile("before.mlir", print(step));
  if (failure.outcome.getVerdict() != Verdict::Hang)
    addFile("after.mlir", print(step + 1));
  if (std::optional<Case> alone = history->isolate(step)) {
    finding.files["before.mlir"].insert(
        0, "// RUN: " + getRunLine(*alone, sandbox.getOptions()) + "\n");
    // The bug gets the name that it has where its pass is tested alone.
    if (std::optional<Finding> own =
            triagePass(sandbox, *alone, stored.flags)) {
      finding.cause = own->cause;
      addFile("pass.mlir", own->files["case.mlir"]);
    }
  }
  sandbox.restart();
  StockRun stock = runStockTools(sandbox, stored, outcome);
  finding.stockStatus = stock.status;
  finding.stockDetail = stock.detail;
  addFile("runner.mlir", stock.program);
  addFile("reproduce.sh", stock.script);
}

/// Gives `finding` its case in the target's own syntax, if that fails alike.
static void useTargetsSyntax(Sandbox &sandbox, const Case &stored,
                             const Settings &settings, Finding &finding) {
  std::optional<Case> own = stored.driver == Driver::Opt
                                ? respellCase(sandbox, stored)
                                : std::nullopt;
  if (!own)
    return;
  finding.files["replay.mlir"] = own->withoutDirectives({"ARGS"});
  Case respelled = addHeader(*own, finding.outcome, sandbox.getOptions());
  // A hang has taken long enough, and a flaky case may not show again.
  if (!finding.outcome.is(Breakage::Hang) && !finding.isFlaky) {
    Outcome outcome = sandbox.probeAfresh(respelled, settings);
    if (outcome.getVerdict() != finding.outcome.getVerdict())
      return;
    finding.outcome = std::move(outcome);
  }
  finding.files["portable.mlir"] =
      std::exchange(finding.files["case.mlir"], respelled.text);
}

Finding forall::startFinding(const Failure &failure, const Target &target) {
  Finding finding;
  finding.cause = failure.signature.getCause();
  finding.id = digest(finding.cause);
  finding.outcome = failure.outcome;
  finding.signatures = {failure.signature.widen()};
  finding.exactFailure = failure.signature;
  finding.step = int(failure.step) + 1;
  finding.stepName = failure.stepName;
  finding.target = target.name;
  finding.targetVersion = target.version;
  return finding;
}

Triaged forall::triage(Sandbox &sandbox, const Case &input,
                       const TriageOptions &options) {
  bool isFlaky = false;
  auto confirmCase = [&](const Case &candidate, const Settings &settings) {
    Confirmation runs;
    for (unsigned round = 0; round < (options.wasMiscompiled ? kPatience : 1) &&
                             !runs.outcome.isFailureOrSuspect();
         ++round) {
      runs = confirm([&] { return sandbox.probeAfresh(candidate, settings); },
                     kNumConfirmations);
      isFlaky |= runs.isFlaky || round > 0;
    }
    return runs.outcome;
  };
  // Of a generated case, only the reduced form has to hang for the whole limit.
  Settings quick = options.settings;
  if (options.origin || options.isSmall)
    quick.timeout = kQuickTimeout;
  Triaged result{options.isAudit ? sandbox.probe(input, quick)
                                 : confirmCase(input, quick)};
  if (!result.outcome.isFailureOrSuspect())
    return result;
  auto isKnown = [&](const Case &own, Failure &failure) {
    return options.known && options.known->examine(own, failure);
  };
  Failure failure =
      blame(sandbox, input, result.outcome, quick, isKnown).back();
  // A gate has shown that the pass makes a difference.
  if (Case plainer = input;
      !failure.plainerPipeline.empty() && !options.mustHold) {
    plainer.pipeline = failure.plainerPipeline;
    if (Triaged own = triage(sandbox, plainer, options); own.finding)
      return own;
  }

  Clock::time_point start = Clock::now();
  Reducer reducer(sandbox, quick, input, result.outcome, failure, isKnown,
                  options.budget,
                  /*keepsVerdict=*/!options.origin);
  reducer.mustHold = options.mustHold;
  reducer.seconds = options.seconds;
  if (options.origin)
    reducer.shrinkChoices(*options.origin);
  reducer.shrinkCase();
  double reduceSeconds = secondsSince(start);

  if (options.isAudit && reducer.failure.isKnown) {
    result.finding =
        startFinding(reducer.failure, *sandbox.getOptions().target);
    return result;
  }

  // A reduced memory error may have depended on the state of the process.
  Case stored = addHeader(reducer.best, reducer.outcome, sandbox.getOptions());
  // Under the short time limit, a large case may only have seemed to vary.
  isFlaky &= !options.isSmall;
  Outcome outcome = confirmCase(stored, options.settings);
  std::vector<std::string> needed;
  if (outcome.isFailureOrSuspect()) {
    failure = reducer.failure;
    needed = reducer.findNeededTraits();
  } else {
    isFlaky = outcome.isOk();
    stored = addHeader(input, result.outcome, sandbox.getOptions());
    outcome = result.outcome = confirmCase(stored, options.settings);
    if (!outcome.isFailureOrSuspect())
      return result;
  }
  stored = addHeader(stored, outcome, sandbox.getOptions());

  Finding finding = startFinding(failure, *sandbox.getOptions().target);
  finding.outcome = std::move(outcome);
  finding.isFlaky = isFlaky;
  finding.reduceSeconds = reduceSeconds;
  finding.files = {{"case.mlir", stored.text},
                   {"original.mlir",
                    (input.pipeline.empty() && input.driver == Driver::Opt) ||
                            StringRef(input.text).contains("RUN:")
                        ? input.text
                        : writeWithRunLine(input, sandbox.getOptions())}};
  // A gate has shown only that the whole pipeline makes a difference.
  if (!failure.isKnown && !options.mustHold && stored.driver == Driver::Opt)
    if (std::optional<Triaged> inner =
            triageInnerPass(sandbox, stored, finding, options)) {
      inner->outcome = result.outcome;
      return *inner;
    }
  finding.cause = findCause(sandbox, stored, failure);
  CaseSize size = measure(sandbox.getContext(), stored);
  finding.title = makeTitle(finding, needed, size.names);
  finding.ops = int(size.ops);
  finding.largestDim = size.largestDim;
  if (!failure.isKnown) {
    gatherEvidence(sandbox, stored, failure, options.settings, finding);
    useTargetsSyntax(sandbox, stored, options.settings, finding);
  }
  finding.id = digest(finding.cause);
  result.finding = std::move(finding);
  result.reduced = std::move(stored);
  return result;
}
