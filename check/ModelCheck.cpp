#include "check/ModelCheck.h"

#include "check/CompiledModule.h"
#include "check/Versions.h"
#include "sources/dumps/Recorder.h"
#include "sources/dumps/Scope.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace forall;

namespace {
/// One run of the compiler on a model.
struct CompiledModel {
  Recording recording;
  Timeline timeline;
};
} // namespace

static Expected<CompiledModel> compileModel(Sandbox &sandbox, const Case &model,
                                            bool printsOnlyEnds) {
  // It runs hundreds of passes, and then LLVM.
  constexpr double kTimeoutFactor = 3;
  const CheckOptions &options = sandbox.getOptions();
  RecorderOptions recorder{.tools = options.target->toolchain,
                           .flags = model.flags,
                           .timeout = kTimeoutFactor * options.timeout,
                           .maxBytes = kMaxDumpSize,
                           .printsOnlyEnds = printsOnlyEnds};
  recorder.tools.opt.clear();
  // LLVM takes half of the time, and is of use only if the module runs.
  if (!chooseDriver(model.flags, options.executors))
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

/// The verdict on all functions: the first failure, or else the first gap.
static Outcome compareEnds(Sandbox &sandbox, ArrayRef<Track> tracks) {
  Outcome all = Outcome::make(Verdict::Pass, "").at(Stage::Interp);
  all.basis.strength = Strength::Proved;
  std::optional<Outcome> gap;
  for (const Track &track : tracks) {
    // A copy of a dispatch for special sizes has no first version.
    if (track.revisions.size() == 1 &&
        (!track.isDispatch() || llvm::any_of(tracks, [&](const Track &other) {
          return StringRef(track.function).starts_with(other.function + "_");
        })))
      continue;
    Outcome own =
        track.revisions.size() == 1 || track.revisions.back().text.empty()
            ? Outcome::make(Verdict::Unsupported,
                            track.revisions.back().problem.empty()
                                ? "the dump does not show it before LLVM"
                                : track.revisions.back().problem)
            : compareVersions(
                  sandbox,
                  {track.getVersion(track.revisions.front(), "before.mlir"),
                   track.getVersion(track.revisions.back(), "after.mlir")})
                  .outcome;
    own.function = track.function;
    // Its places are in the dump, and not in the model.
    for (Remark &remark :
         llvm::concat<Remark>(llvm::MutableArrayRef(own.message), own.notes))
      remark = {remark.text};
    own.notes.push_back({"in @" + track.function});
    if (isFailure(own.verdict))
      return own;
    if (own.verdict == Verdict::Declined)
      continue;
    if (own.verdict != Verdict::Pass) {
      gap = gap.value_or(std::move(own));
      continue;
    }
    all.basis.runs += own.basis.runs;
    if (own.basis.strength != Strength::Proved)
      all.basis.weaken(own.basis.reason, own.basis.strength);
    for (const std::string &liberty : own.basis.assumes)
      all.basis.assume(liberty);
  }
  all.executed = {Executor::Interp};
  if (!gap && all.basis.runs)
    return all;
  Outcome skipped = gap.value_or(
      Outcome::make(Verdict::Unsupported, "no function is in scope"));
  if (skipped.verdict != Verdict::Error) {
    skipped.verdict = Verdict::Unsupported;
    skipped.skipped["interp"] = "output";
  }
  return skipped;
}

Outcome forall::checkModel(Sandbox &sandbox, const Case &model) {
  const CheckOptions &options = sandbox.getOptions();
  const Toolchain &tools = options.target->toolchain;
  if (tools.compiler.empty() || !model.obstacle.empty())
    return Outcome::lacking(
               kWholeCompiler,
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

  // Most of a model's cost is the compiler's, and a dispatch is dear to search.
  llvm::SaveAndRestore effort(sandbox.effort,
                              std::min(sandbox.effort, Effort::Brief));
  Outcome outcome = compareEnds(sandbox, compiled->timeline.tracks);
  outcome.isRestructured = true;
  std::optional<Executor> driver = chooseDriver(model.flags, options.executors);
  if (isFailure(outcome.verdict) || !driver)
    return outcome;
  Outcome run = runCompiledModule(sandbox, model, compiled->recording.module,
                                  tools.runtime, *driver);
  run.isRestructured = true;
  if (run.isSkipped() || run.verdict == Verdict::Pass) {
    // Where the passes could not be judged, the module speaks for them.
    if (outcome.isSkipped() && run.verdict == Verdict::Pass)
      std::swap(outcome, run);
    llvm::append_range(outcome.executed, run.executed);
    outcome.skipped.merge(run.skipped);
    if (!run.message.text.empty())
      outcome.notes.push_back({"not judged in part: " + run.message.text});
    return outcome;
  }
  run.executed.insert(run.executed.begin(), outcome.executed.begin(),
                      outcome.executed.end());
  return run;
}

WrongPass forall::findWrongPass(Sandbox &sandbox, const Case &model,
                                const Outcome &failure) {
  if (failure.isAfterLowering())
    return {};
  std::optional<CompiledModel> compiled = llvm::expectedToOptional(
      compileModel(sandbox, model, /*printsOnlyEnds=*/false));
  if (!compiled)
    return {};
  llvm::SaveAndRestore effort(sandbox.effort,
                              std::min(getEffortFor(failure), Effort::Brief));
  for (const Track &track : compiled->timeline.tracks) {
    ArrayRef<Revision> revisions = track.revisions;
    size_t wrong = revisions.back().isLast ? revisions.size() - 1 : 0;
    if (!compiled->recording.failure && track.function == failure.function &&
        revisions.size() > 1) {
      std::vector<Case> versions;
      for (const Revision &revision : revisions)
        versions.push_back(track.getVersion(revision, "after.mlir"));
      if (VersionVerdict found = compareVersions(sandbox, versions);
          isFailure(found.outcome.verdict))
        wrong = found.version;
    }
    if (wrong)
      return {revisions[wrong].pass, revisions[wrong - 1].text,
              revisions[wrong].text};
  }
  return {{.name = compiled->timeline.lastPass}};
}
