#include "check/ModelCheck.h"

#include "check/CompiledModule.h"
#include "check/ModelInputs.h"
#include "core/Pipeline.h"
#include "sources/dumps/Recorder.h"
#include "sources/dumps/Scope.h"

using namespace forall;

namespace {
/// One run of the compiler on a model.
struct CompiledModel {
  Recording recording;
  Timeline timeline;
};
/// One whose compiler has failed where no dump shows a function.
struct OpaqueHistory : History {
  explicit OpaqueHistory(StringRef pass) {
    steps = {
        {pass.empty() ? kIreeCompile.str() : kPassStep.str() + pass.str()}};
  }
  Outcome judge(StepRange) const override { return {}; }
  std::string print(unsigned) const override { return ""; }
};

/// The last `count` revisions of a track that it owns.
struct ModelHistory : private Track, DumpHistory {
  ModelHistory(Sandbox &sandbox, Track own, size_t count,
               const Settings &settings)
      : Track(std::move(own)),
        DumpHistory(sandbox, *this, ArrayRef(Track::revisions).take_back(count),
                    settings) {}
};
} // namespace

static Expected<CompiledModel> compileModel(Sandbox &sandbox, const Case &model,
                                            bool printsOnlyEnds) {
  // It runs hundreds of passes, and then LLVM.
  constexpr double kTimeoutFactor = 3;
  const CheckOptions &options = sandbox.getOptions();
  RecorderOptions recorder{.tools = options.target->toolchain,
                           .pipeline = model.pipeline,
                           .flags = model.flags,
                           .timeout = kTimeoutFactor * options.timeout,
                           .maxBytes = kMaxDumpSize,
                           .showsInput = !model.pipeline.empty()};
  if (printsOnlyEnds)
    recorder.printsBefore.assign(getScopeEnds().begin(), getScopeEnds().end());
  // LLVM takes half of the time, and is of use only if the module runs.
  if (model.pipeline.empty() && !chooseDriver(model.flags, options.executors))
    recorder.lastPhase = "executable-targets";
  Case spelled = model;
  if (!model.isAsWritten)
    spelled.text = options.target->respellAttributes(model.text);

  CompiledModel compiled;
  if (Error error = record(spelled, recorder).moveInto(compiled.recording))
    return error;
  const std::optional<Outcome> &failure = compiled.recording.failure;
  if (failure && printsOnlyEnds)
    return compiled;
  std::vector<Snapshot> snapshots =
      std::move(compiled.recording.dump.snapshots);
  dropOutOfScope(snapshots);
  if (Error error =
          makeTimeline(snapshots, failure.has_value(), options.maxDepth)
              .moveInto(compiled.timeline))
    return error;
  Directives directives =
      llvm::expectedToOptional(model.parseDirectives()).value_or(Directives());
  // Without them, each function runs on arguments that are made up.
  llvm::consumeError(
      spreadInputs(sandbox, compiled.timeline.tracks, model.inputs,
                   directives.args ? joined(*directives.args) : ""));
  return compiled;
}

/// Most of a model's cost is the compiler's, and a dispatch is dear to search.
static Settings limitEffort(const Settings &settings) {
  return settings.with(&Settings::effort,
                       std::min(settings.effort, Effort::Brief));
}

/// The verdict on all functions: the first failure, or else the first gap.
static Outcome compareEnds(Sandbox &sandbox, ArrayRef<Track> tracks,
                           const Settings &settings) {
  Passed all;
  std::optional<Outcome> gap;
  for (const Track &track : tracks) {
    // A copy of a dispatch for special sizes has no first version.
    if (track.revisions.size() == 1 &&
        (!track.isDispatch() || llvm::any_of(tracks, [&](const Track &other) {
          return StringRef(track.function).starts_with(other.function + "_");
        })))
      continue;
    Outcome own =
        track.revisions.size() == 1
            ? Outcome::make(Reason::Unsupported,
                            "the dump does not show it before LLVM")
            : DumpHistory(sandbox, track, track.revisions, settings).judge({});
    own.function = track.function;
    // Its places are in the dump, and not in the model.
    for (Remark &remark :
         llvm::concat<Remark>(llvm::MutableArrayRef(own.message), own.notes))
      remark = {remark.text};
    own.notes.push_back({"in @" + track.function});
    if (own.isFailure())
      return own;
    if (own.is<NotJudged>() && (!gap || own.is(Reason::MayDiffer)))
      gap = own;

    const Passed &basis = own.as<Passed>();
    all.runs += basis.runs;
    if (basis.strength != Strength::Proved)
      all.weaken(basis.reason, basis.strength);
    for (const std::string &liberty : basis.assumes)
      all.assume(liberty);
  }
  if (!gap && all.runs)
    return {
        .result = all, .stage = Stage::Interp, .executed = {Executor::Interp}};
  Outcome skipped = gap.value_or(
      Outcome::make(Reason::Unsupported, "no function is in scope"));
  if (skipped.getVerdict() == Verdict::BadInput)
    skipped.result = NotJudged{Reason::Unsupported};
  if (!skipped.is(Reason::Error))
    skipped.skipped[Executor::Interp] = Reason::UnknownOutput;
  return skipped;
}

Outcome forall::checkModel(Sandbox &sandbox, const Case &model,
                           const Settings &settings) {
  const CheckOptions &options = sandbox.getOptions();
  const Toolchain &tools = options.target->toolchain;
  if (tools.compiler.empty() || !model.obstacle.empty())
    return Outcome::lacking(
               kIreeCompile,
               {model.obstacle.empty()
                    ? "this is a model for iree-compile; name that, or the "
                      "iree-opt beside it, with --target"
                    : "this RUN line " + model.obstacle,
                model.name, model.runLine})
        .at(Stage::Input);
  Expected<CompiledModel> compiled =
      compileModel(sandbox, model, /*printsOnlyEnds=*/true);
  if (!compiled)
    return Outcome::make(Verdict::Error, toString(compiled.takeError()));
  if (compiled->recording.failure)
    return *compiled->recording.failure;

  ArrayRef<Track> tracks = compiled->timeline.tracks;
  Outcome outcome = compareEnds(sandbox, tracks, limitEffort(settings));
  std::optional<Executor> driver = chooseDriver(model.flags, options.executors);
  if (driver && !outcome.isFailure()) {
    Outcome run = runCompiledModule(sandbox, model,
                                    {.module = compiled->recording.module,
                                     .runtime = tools.runtime,
                                     .driver = driver,
                                     .timeout = options.timeout})
                      .run;
    // Where the passes could not be judged, the module speaks for them.
    if (run.isFailure() || run.isTrouble() ||
        (run.is<Passed>() && outcome.is<NotJudged>() && !outcome.isTrouble() &&
         !outcome.is(Reason::MayDiffer)))
      std::swap(outcome, run);
    llvm::append_range(outcome.executed, run.executed);
    llvm::sort(outcome.executed);
    outcome.skipped.merge(run.skipped);
    if (run.is<NotJudged>())
      outcome.notes.push_back({"not judged in part: " + run.message.text});
  }
  outcome.isRestructured = true;
  for (const Track &track : tracks)
    outcome.modelDigest =
        digest(outcome.modelDigest + track.revisions.back().text);
  return outcome;
}

std::unique_ptr<History> forall::recordModel(Sandbox &sandbox,
                                             const Case &model,
                                             const Outcome &failure,
                                             const Settings &settings) {
  std::optional<CompiledModel> compiled;
  if (!failure.isAfterLowering())
    compiled = llvm::expectedToOptional(
        compileModel(sandbox, model, /*printsOnlyEnds=*/false));
  if (!compiled)
    return std::make_unique<OpaqueHistory>("");
  for (const Track &track : compiled->timeline.tracks) {
    bool endsInIt = track.revisions.back().isLast;
    if (track.revisions.size() == 1 ||
        !(compiled->recording.failure
              ? endsInIt
              : failure.function.empty() || track.function == failure.function))
      continue;
    auto history = std::make_unique<ModelHistory>(
        sandbox, track, endsInIt ? 2 : track.revisions.size(),
        limitEffort(settings));
    if (endsInIt || history->judge({}).isFailure())
      return history;
  }
  return std::make_unique<OpaqueHistory>(compiled->timeline.lastPass);
}
