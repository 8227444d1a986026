#include "campaign/TraceFindings.h"

#include "campaign/CheckOutput.h"
#include "check/History.h"
#include "core/Console.h"
#include "core/Interrupts.h"
#include "core/Pipeline.h"
#include "report/BugReport.h"
#include "triage/Replay.h"
#include "triage/StockTools.h"
#include "triage/Title.h"

using namespace forall;

/// A finding leaves out larger weights, which then get made-up contents.
constexpr int64_t kMostFindingBytes = int64_t(1) << 20;

Sandbox &TraceFindings::getReplayer() {
  if (replayer)
    return *replayer;
  CheckOptions replaying = options.check;
  replaying.weights.clear();
  if (auto target = source.tools.opt.empty()
                        ? std::nullopt
                        : llvm::expectedToOptional(
                              openExternalTarget(source.tools.opt))) {
    // If that tool is a link, others may lie beside it.
    (*target)->toolchain = source.tools;
    replaying.target = std::move(*target);
  }
  return replayer.emplace(context, replaying);
}

Case TraceFindings::isolate(const TraceStep &step) {
  Case alone =
      *DumpHistory(getReplayer(), *step.track, step.track->revisions, {})
           .isolate(step.number - 1);
  alone.text =
      Weights(options.check.weights).putInto(alone.text, kMostFindingBytes);
  if (!step.track->inputs.empty() && !step.outcome.args.empty())
    alone.text += "// ARGS: " + step.outcome.args + "\n";
  return alone;
}

/// A pass also counts as failed if the verifier rejects its output.
void TraceFindings::judgeLastPass(TraceStep &step) {
  step.outcome = source.recording.failure.value_or(step.outcome);
  if (!step.outcome.is<Declined>() || source.tools.opt.empty())
    return;
  if (auto failure = replayPass(getReplayer(), isolate(step),
                                options.compilerFlags, options.pipeline);
      failure && failure->second.getVerdict() == Verdict::InvalidIR)
    step.outcome = std::move(failure->second);
}

Finding TraceFindings::makeFinding(const TraceStep &step) {
  Case alone = isolate(step);
  if (std::optional<Finding> finding =
          wasInterrupted()
              ? std::nullopt
              : triagePass(getReplayer(), alone, options.compilerFlags,
                           options.pipeline))
    return *finding;

  // All that is left is the two programs as the dump has them.
  const Revision &revision = step.getRevision();
  bool hasTool = !source.tools.opt.empty();
  Failure failure{{0, step.outcome}, 0, kPassStep.str() + revision.pass.name};
  failure.signature = Signature::of(failure.stepName, step.outcome, {});
  Finding finding = startFinding(failure, *getReplayer().getOptions().target);
  finding.stockStatus =
      hasTool && !wasInterrupted() ? "not-confirmed" : "not-run";
  finding.stockDetail =
      wasInterrupted() ? "the run was interrupted"
      : hasTool
          ? "the pass alone does not fail under the *-opt tool, which may "
            "need the given inputs, or options that the dump does not show"
          : "no *-opt tool was named with --target";
  consoleErr() << "note: the finding for " << revision.pass.name
               << " was not replayed: " << finding.stockDetail << "\n";
  finding.command = getRunLine(alone, getReplayer().getOptions());
  // Without a tool, the linked MLIR stands in as the target.
  if (StringRef(alone.text).contains("\"hal.") ||
      StringRef(alone.text).contains("\"util."))
    finding.command =
        "iree-opt " + StringRef(finding.command).split(' ').second.str();
  finding.inputs = "ARGS: " + step.outcome.args;
  Weights weights(options.check.weights);
  std::string before =
      step.compared.begin + 1 == step.number
          ? alone.text
          : weights.putInto(step.getBefore().text, kMostFindingBytes);
  finding.files = {
      {"case.mlir", strfmt("// RUN: {0}\n{1}", finding.command, before)},
      {"before.mlir", before}};
  if (!revision.text.empty())
    finding.files["after.mlir"] =
        weights.putInto(step.getAfter().text, kMostFindingBytes);
  finding.title = makeTitle(finding, {});
  return finding;
}

/// An entry holds for the versions that it lists, and wherever its reproducer
/// fails.
const KnownIssue *TraceFindings::findKnown(const Finding &finding) {
  const KnownIssue *issue = options.known.find(finding.getFailure());
  const Target &target = *getReplayer().getOptions().target;
  if (!issue || issue->affects(target.version))
    return issue;
  std::optional<Case> reproducer =
      llvm::expectedToOptional(options.known.loadReproducer(*issue, target));
  return reproducer && !issue->findStaleness(getReplayer(), *reproducer)
             ? issue
             : nullptr;
}

void TraceFindings::examine(TraceResults &results) {
  // Later failures of a function may only follow from its first.
  constexpr size_t kMostFindings = 5;
  llvm::DenseSet<const Track *> failed;
  // By the pass and the op at fault: the known issues that were only notes.
  std::map<std::pair<std::string, std::string>, const KnownIssue *> harmless;
  for (TraceStep &step : results.steps) {
    if (!step.outcome.isFailure() || findings.size() >= kMostFindings ||
        failed.contains(step.track))
      continue;
    const Outcome &ordinary = step.onOrdinaryNumbers;
    const auto &fault = step.outcome.as<Miscompiled>();
    const KnownIssue *&issue =
        harmless[{step.getRevision().pass.name, fault.op}];
    if (!issue || !ordinary.is<Passed>() || fault.op.empty()) {
      Finding finding = makeFinding(step);
      const KnownIssue *own = findKnown(finding);
      if (!own || !ordinary.is<Passed>()) {
        step.knownIssue = own ? own->id : "";
        failed.insert(step.track);
        addBugReport(findings.emplace_back(std::move(finding)),
                     *getReplayer().getOptions().target);
        continue;
      }
      issue = own;
    }
    step.knownIssue = issue->id;
    step.outcome = ordinary;
    std::get<Passed>(step.outcome.result)
        .weaken("it meets the known issue " + issue->id +
                " on extreme numbers");
  }
}

bool TraceFindings::addModel(Case model) {
  constexpr unsigned kBudget = 40;
  constexpr double kReducingSeconds = 20;
  model.driver = Driver::Compiler;
  model.flags = options.compilerFlags;
  model.isAsWritten = true;
  std::optional<Finding> finding =
      triage(getReplayer(), model,
             {.budget = kBudget, .seconds = kReducingSeconds})
          .finding;
  if (finding)
    addBugReport(findings.emplace_back(std::move(*finding)),
                 *getReplayer().getOptions().target);
  return finding.has_value();
}

Error TraceFindings::write(const TraceResults &results) {
  if (findings.empty() && options.out.empty())
    return Error::success();
  CheckOutput output(options.out.empty() ? "forall-trace-out" : options.out);
  if (Error error = output.open(
          options.file, replayer ? replayer->getOptions() : options.check,
          options.jobs))
    return error;
  for (Finding &finding : findings)
    if (Error error = output.add(std::move(finding), [](const Twine &news) {
          consoleErr() << news << "\n";
        }))
      return error;
  output.junit = results.toJUnit();
  for (const TraceStep &step : results.steps) {
    const Outcome &outcome = step.outcome;
    output.passes.push_back({step.track->function, step.getRevision().pass.name,
                             outcome.is<Passed>()
                                 ? getName(outcome.as<Passed>().strength).str()
                                 : getName(outcome.getVerdict()),
                             outcome.message.text});
  }
  return output.close(results.count(), results.tally());
}
