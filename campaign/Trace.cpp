#include "campaign/Trace.h"

#include "campaign/CheckOutput.h"
#include "campaign/TraceFinding.h"
#include "check/CompiledModule.h"
#include "check/Versions.h"
#include "compiler/Registration.h"
#include "core/Console.h"
#include "report/BugReport.h"
#include "sources/dumps/Recorder.h"
#include "sources/dumps/Scope.h"
#include "targets/Diagnostics.h"

#include "llvm/Support/FileSystem.h"

#include "llvm/ADT/StringSet.h"

using namespace forall;

namespace {
class Tracer {
public:
  explicit Tracer(const TraceOptions &options)
      : options(options), replaying(options.check) {}
  Expected<ExitCode> run();

private:
  Expected<Recording> obtainDump();
  Error selectFunction(std::vector<Track> &tracks) const;
  /// Null if there is no `*-opt` tool.
  PassReplay *getReplay();
  void judgeLastPass(TraceStep &step, const Recording &recording);
  Error giveInputs(std::vector<Track> &tracks) const;
  void runModule(ArrayRef<Track> tracks, StringRef module);
  Error writeOutput();

  const TraceOptions &options;
  Toolchain tools;
  /// With the `*-opt` tool as the target, once `replay` is set.
  CheckOptions replaying;
  std::optional<PassReplay> replay;
  TraceResults results;
};
} // namespace

Expected<Recording> Tracer::obtainDump() {
  int64_t maxBytes = options.check.maxFileSize;
  Case program;
  if (llvm::sys::fs::is_directory(options.file)) {
    Expected<Dump> dump = loadDumpFolder(options.file, maxBytes);
    if (!dump)
      return dump.takeError();
    return Recording::of(std::move(*dump));
  }
  if (Error error = Case::load(options.file, maxBytes).moveInto(program))
    return error;
  bool isToCompile =
      !options.pipeline.empty() || !options.compilerFlags.empty();
  if (!isToCompile && looksLikeDump(program.text))
    return Recording::of(splitDump(program.text, program.name));

  if (!options.pipeline.empty() && options.target.empty())
    tools = llvm::cantFail(Toolchain::find(kLinkedTarget));
  if (options.pipeline.empty() && tools.compiler.empty())
    return makeError(
        program.name +
        " is no dump: it has no line `// -----// IR Dump`. Make one from the "
        "standard error of a run with --mlir-print-ir-after-all. To compile "
        "this file, give --target iree-compile, or --pass-pipeline");
  if (!options.pipeline.empty() && tools.opt.empty())
    return makeError("--pass-pipeline needs an *-opt tool as the --target");
  if (splitCommands(options.pipeline).size() > 1)
    return makeError("--pass-pipeline has several commands; trace takes one");
  results.target =
      options.target.empty() ? kLinkedTarget.str() : options.target;
  return record(program, {tools, options.pipeline, options.compilerFlags,
                          options.compileTimeout, maxBytes});
}

Error Tracer::selectFunction(std::vector<Track> &tracks) const {
  StringRef wanted = StringRef(options.function).ltrim('@');
  if (wanted.empty())
    return Error::success();
  llvm::SetVector<StringRef> names;
  for (const Track &track : tracks)
    names.insert(track.function);
  std::string all = joined(names);
  bool isWholeName = names.contains(wanted);
  // IREE adds a description to the name of a dispatch.
  llvm::erase_if(tracks, [&](const Track &track) {
    return isWholeName ? track.function != wanted
                       : !track.function.starts_with(wanted.str() + "_");
  });
  if (tracks.empty())
    return makeError("there is no function '" + wanted +
                     "'; the functions are " + all);
  return Error::success();
}

Error Tracer::giveInputs(std::vector<Track> &tracks) const {
  if (options.inputs.empty())
    return Error::success();
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Sandbox sandbox(*context, options.check);
  Error error = spreadInputs(sandbox, tracks, options.inputs);
  if (error && !options.function.empty()) {
    // They may be meant for the dispatch itself.
    llvm::consumeError(std::move(error));
    error = selectFunction(tracks);
    return error ? std::move(error)
                 : spreadInputs(sandbox, tracks, options.inputs);
  }
  for (const Track &track : tracks)
    if (!error && track.inputs.empty() && options.function.empty())
      consoleErr() << "note: @" << track.function
                   << " does not get the given inputs\n";
  return error;
}

void Tracer::runModule(ArrayRef<Track> tracks, StringRef module) {
  const Executors &executors = options.check.executors;
  results.needsModuleRun = !executors.isAuto && !executors.getDevices().empty();
  std::optional<Executor> driver =
      chooseDriver(options.compilerFlags, executors);
  if (!driver || module.empty() || !options.pipeline.empty())
    return;
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Sandbox sandbox(*context, options.check);
  llvm::StringSet<> seen;
  for (const Track &track : tracks) {
    // Constant expressions are compiled on the side, into another module.
    if (track.isDispatch() || !module.contains(track.function) ||
        !seen.insert(track.function).second)
      continue;
    Outcome run = runCompiledModule(
        sandbox, track.getVersion(track.revisions.front(), "before.mlir"),
        module, tools.runtime, *driver);
    if (!results.moduleRun || results.moduleRun->isSkipped() ||
        isFailure(run.verdict))
      results.moduleRun = std::move(run);
  }
}

PassReplay *Tracer::getReplay() {
  if (!replay && !tools.opt.empty())
    if (auto target = llvm::expectedToOptional(openExternalTarget(tools.opt))) {
      replaying.target = std::move(*target);
      replay.emplace(replaying, options.compilerFlags, options.pipeline);
    }
  return replay ? &*replay : nullptr;
}

/// A pass also counts as failed if the verifier rejects its output.
void Tracer::judgeLastPass(TraceStep &step, const Recording &recording) {
  step.outcome = *recording.failure;
  if (isFailure(step.outcome.verdict) || step.before->text.empty())
    return;
  if (StringRef(step.outcome.message.text).contains(kDominanceError)) {
    step.outcome.verdict = Verdict::InvalidIR;
    step.outcome.stage = Stage::Verify;
  } else if (auto failure =
                 getReplay() ? replay->findFailure(step) : std::nullopt;
             failure && failure->second.verdict == Verdict::InvalidIR) {
    step.outcome = std::move(failure->second);
  }
}

Error Tracer::writeOutput() {
  // Later failures of a function may only follow from its first.
  constexpr size_t kMostFindings = 5;
  std::vector<Finding> findings;
  llvm::DenseSet<const Track *> failed;
  for (const TraceStep &step : results.steps) {
    if (!isFailure(step.outcome.verdict) || findings.size() == kMostFindings ||
        !failed.insert(step.track).second)
      continue;
    std::optional<Finding> finding =
        getReplay() ? replay->makeFinding(step) : std::nullopt;
    if (!finding) {
      StringRef why =
          replay
              ? "the pass alone does not fail under the *-opt tool, which may "
                "need the given inputs, or options that the dump does not show"
              : "no *-opt tool was named with --target";
      consoleErr() << "note: the finding for " << step.after->pass.name
                   << " was not replayed: " << why << "\n";
      finding = makeFindingFromDump(step, replaying,
                                    replay ? "not-confirmed" : "not-run", why);
    }
    addBugReport(findings.emplace_back(std::move(*finding)));
  }
  if (findings.empty() && options.out.empty())
    return Error::success();
  CheckOutput output(options.out.empty() ? "forall-trace-out" : options.out);
  if (Error error = output.open(options.file, replaying, options.jobs))
    return error;
  for (Finding &finding : findings)
    if (Error error = output.add(std::move(finding), [](const Twine &news) {
          consoleErr() << news << "\n";
        }))
      return error;
  output.junit = results.toJUnit();
  for (const TraceStep &step : results.steps) {
    const Outcome &outcome = step.outcome;
    output.passes.push_back(
        {step.track->function, step.after->pass.name,
         (outcome.verdict == Verdict::Pass ? getName(outcome.basis.strength)
                                           : getName(outcome.verdict))
             .str(),
         outcome.message.text});
  }
  return output.close(results.count());
}

Expected<ExitCode> Tracer::run() {
  if (!options.target.empty())
    if (Error error = Toolchain::find(options.target).moveInto(tools))
      return error;
  Recording recording;
  if (Error error = obtainDump().moveInto(recording))
    return error;
  std::vector<Snapshot> &snapshots = recording.dump.snapshots;
  if (snapshots.empty() && !recording.failure)
    return makeError(options.file + " holds no dump; make one with "
                                    "--mlir-print-ir-after-all");
  results.numOutOfScope = dropOutOfScope(snapshots);
  Timeline timeline;
  Error error = makeGeneric(snapshots, tools);
  if (error || (error = makeTimeline(snapshots,
                                     recording.failure &&
                                         isFailure(recording.failure->verdict),
                                     options.check.maxDepth)
                            .moveInto(timeline)))
    return error;
  snapshots = {};
  if ((error = giveInputs(timeline.tracks)) ||
      (error = selectFunction(timeline.tracks)) ||
      (error = judgeTracks(timeline.tracks, options).moveInto(results.steps)))
    return error;

  runModule(timeline.tracks, recording.module);
  results.file = options.file;
  results.compilerFailure = recording.failure;
  results.lastPass = timeline.lastPass;
  for (TraceStep &step : results.steps)
    if (step.after->isLast && recording.failure)
      judgeLastPass(step, recording);
  // A pass that gives up leaves nothing to judge.
  llvm::erase_if(results.steps, [](const TraceStep &step) {
    return step.outcome.verdict == Verdict::Declined;
  });
  results.printSteps(consoleOut(), options.json);
  llvm::outs().flush();
  error = writeOutput();
  results.printSummary(options.json ? consoleErr() : consoleOut());
  if (error)
    return error;
  return results.getExitCode();
}

Expected<ExitCode> forall::runTrace(const TraceOptions &options) {
  return Tracer(options).run();
}
