#include "campaign/Trace.h"

#include "campaign/TraceFindings.h"
#include "check/DispatchRuns.h"
#include "check/ModelInputs.h"
#include "compiler/IREECodegen.h"
#include "compiler/Registration.h"
#include "core/Console.h"
#include "core/Interrupts.h"
#include "report/Progress.h"

using namespace forall;

namespace {
class Tracer {
public:
  explicit Tracer(const TraceOptions &options)
      : options(options), source(options), findings(options, source, *context) {
  }
  Expected<ExitCode> run();

private:
  Error selectFunction();
  Error giveInputs();
  Error judgePasses();
  CheckOptions getCheckOptions(const Track &model) const {
    return model.isHeavy ? makeRoomForWeights(options.check) : options.check;
  }
  void runModule();
  void findWrongDispatch(const Track &model, const ModuleOptions &running);

  const TraceOptions &options;
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  TraceSource source;
  TraceFindings findings;
  TraceResults results;
  Progress progress;
};
} // namespace

Error Tracer::selectFunction() {
  std::vector<Track> &tracks = source.timeline.tracks;
  StringRef wanted = StringRef(options.function).ltrim('@');
  if (wanted.empty())
    return Error::success();
  llvm::SetVector<StringRef> names;
  for (const Track &track : tracks)
    names.insert(track.function);
  std::string all = joined(names);
  bool isWholeName = names.contains(wanted);
  // IREE adds a description to the name of a dispatch, and a suffix to that of
  // a function from torch.
  llvm::erase_if(tracks, [&](const Track &track) {
    return isWholeName
               ? track.function != wanted
               : !track.function.starts_with(wanted.str() + "_") &&
                     track.function != wanted.str() + kAsyncSuffix.str();
  });
  if (tracks.empty())
    return makeError("there is no function '" + wanted +
                     "'; the functions are " + all);
  return Error::success();
}

Error Tracer::giveInputs() {
  std::vector<Track> &tracks = source.timeline.tracks;
  if (options.inputs.empty())
    return Error::success();
  Sandbox sandbox(*context, llvm::any_of(tracks, std::mem_fn(&Track::isHeavy))
                                ? makeRoomForWeights(options.check)
                                : options.check);
  Error error = spreadInputs(sandbox, tracks, options.inputs);
  // What the compiler has to say comes first.
  if (error &&
      (source.recording.failure || !source.timeline.neverInScope.empty())) {
    llvm::consumeError(std::move(error));
    return Error::success();
  }
  if (error && !options.function.empty()) {
    // They may be meant for the dispatch itself.
    llvm::consumeError(std::move(error));
    error = selectFunction();
    return error ? std::move(error)
                 : spreadInputs(sandbox, tracks, options.inputs);
  }
  for (const Track &track : tracks)
    if (!error && track.inputs.empty() && options.function.empty() &&
        !track.isOnTheSide)
      consoleErr() << "note: @" << track.function
                   << " does not get the given inputs\n";
  return error;
}

Error Tracer::judgePasses() {
  std::vector<Track> &tracks = source.timeline.tracks;
  if (Error error = judgeTracks(tracks, options).moveInto(results.steps))
    return error;
  auto isUnsettled = [](const TraceStep &step) {
    return step.track->hasOnlyEnds && !step.outcome.isOk();
  };
  if (wasInterrupted() || llvm::none_of(results.steps, isUnsettled))
    return Error::success();

  // The ends of a model differ, so it takes the passes between them.
  SmallVector<const Track *> models;
  for (const Track &track : tracks)
    if (track.hasOnlyEnds)
      models.push_back(&track);
  llvm::erase_if(results.steps,
                 [](const TraceStep &step) { return step.track->hasOnlyEnds; });
  progress.say("compiling the model again, with its weights in the dump");
  if (Error error = source.recordAllOfModel())
    return error;
  for (const Track *model : models) {
    Expected<std::vector<TraceStep>> steps = judgeTracks(*model, options);
    if (!steps)
      return steps.takeError();
    results.steps.insert(results.steps.begin(), steps->begin(), steps->end());
  }
  return Error::success();
}

void Tracer::findWrongDispatch(const Track &model,
                               const ModuleOptions &running) {
  Sandbox sandbox(*context, getCheckOptions(model));
  std::vector<DispatchRun> runs = runDispatches(
      sandbox, model.getVersion(model.getLastSound(), "before.mlir"),
      {.tools = source.tools,
       .flags = options.compilerFlags,
       .timeout = options.compileTimeout},
      running, [&](StringRef name) {
        progress.update([&] { return "running @" + name.str() + " alone"; });
        return !wasInterrupted();
      });
  progress.clear();
  for (DispatchRun &run : runs) {
    if (run.outcome.isFailure() &&
        !findings.addModel({.name = "dispatch.mlir", .text = run.text}))
      run.outcome.notes.push_back(
          {"there is no finding, as it does not show on data that is made up"});
    results.symptom.dispatches.push_back({run.name, run.outcome, run.error});
  }
}

void Tracer::runModule() {
  const Executors &executors = options.check.executors;
  Symptom &symptom = results.symptom;
  symptom.needsModuleRun = !executors.isAuto && !executors.getDevices().empty();
  symptom.hasExpected = !options.expected.empty();
  StringRef module = source.recording.module;
  ModuleOptions running{.runtime = source.tools.runtime,
                        .timeout = options.compileTimeout,
                        .parameters = options.parameters};
  if (!module.empty() && options.pipeline.empty())
    running.driver = chooseDriver(options.compilerFlags, executors);
  for (const Track &track : source.timeline.tracks) {
    // A model from torch is wrapped by one that waits for it.
    StringRef name = track.function;
    name.consume_back(kAsyncSuffix);
    bool isExpected =
        symptom.hasExpected && track.inputs.size() == options.inputs.size();
    if (track.isDispatch() || track.isOnTheSide || track.isDemoted ||
        !(running.driver || isExpected) || wasInterrupted() ||
        (symptom.runs.contains(name.str()) &&
         !symptom.runs[name.str()].is<NotJudged>()))
      continue;
    running.function = name;
    running.module = module;
    // An interface that was fixed before a demotion keeps its wide types.
    running.inputs =
        StringRef(track.revisions.front().text).contains("hal.tensor.import") &&
                !track.inputs.empty()
            ? options.inputs
            : GivenInputs();
    running.expected = isExpected ? options.expected : GivenInputs();
    Sandbox sandbox(*context, getCheckOptions(track));
    ModuleVerdict verdict = runCompiledModule(
        sandbox, track.getVersion(track.revisions.front(), "before.mlir"),
        running);
    sandbox.restart();
    if (running.driver)
      symptom.runs[name.str()] = verdict.run;
    if (isExpected) {
      symptom.ofModel = verdict.ofModel;
      symptom.ofModule = verdict.ofModule;
      symptom.isImported = !track.firstPass.empty();
    }
    if (!results.findFirstFailure() && symptom.dispatches.empty() &&
        !verdict.ofModel.isFailure() &&
        (verdict.run.isFailure() || verdict.ofModule.isFailure()))
      findWrongDispatch(track, running);
  }
}

Expected<ExitCode> Tracer::run() {
  if (const Executors &executors = options.check.executors;
      !executors.isAuto && executors.has(Executor::Sim))
    return makeError("trace does not lower programs itself, so it cannot run "
                     "them under sim; take sim out of --exec");
  if (Error error = source.open())
    return error;
  const Timeline &timeline = source.timeline;
  const std::optional<Outcome> &failure = source.recording.failure;
  if (options.function.empty())
    results.neverInScope = timeline.neverInScope;
  else if (llvm::is_contained(timeline.neverInScope,
                              StringRef(options.function).ltrim('@')))
    return makeError("'" + options.function +
                     "' cannot be judged: it never leaves a front end's "
                     "dialect, such as tosa or torch");
  Error error = giveInputs();
  if (error || (error = selectFunction()))
    return error;
  catchInterrupts();
  if ((error = judgePasses()))
    return error;

  results.file = options.file;
  if (source.program)
    results.target =
        options.target.empty() ? kLinkedTarget.str() : options.target;
  results.numOutOfScope = source.numOutOfScope;
  results.showsInputs = source.showsInputs;
  results.compilerFailure = failure;
  results.lastPass = timeline.lastPass;
  results.unseenFirst = timeline.unseenFirst;
  results.unseenLast = timeline.unseenLast;
  results.demotions = timeline.demotions;
  for (TraceStep &step : results.steps)
    if (step.getRevision().isLast && failure)
      findings.judgeLastPass(step);
  // A pass that gives up leaves nothing to judge.
  llvm::erase_if(results.steps, [](const TraceStep &step) {
    return step.outcome.is<Declined>();
  });
  findings.examine(results);
  if (results.hasBrokenOutOfScope() && source.program &&
      options.pipeline.empty() && !source.recording.elidesWeights)
    findings.addModel(*source.program);
  runModule();
  results.wasInterrupted = wasInterrupted();

  results.printSteps(consoleOut(), options.json);
  llvm::outs().flush();
  error = findings.write(results);
  results.printSummary(options.json ? consoleErr() : consoleOut());
  if (error)
    return error;
  return results.tally().code;
}

Expected<ExitCode> forall::runTrace(TraceOptions options) {
  TemporaryFolder weights;
  if (Error error = weights.create())
    return error;
  options.check.weights = weights.path;
  return Tracer(options).run();
}
