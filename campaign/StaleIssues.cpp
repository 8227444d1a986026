#include "campaign/StaleIssues.h"

#include "core/Cache.h"
#include "core/Interrupts.h"
#include "targets/external/Builds.h"

using namespace forall;

/// A text in which every pass is named that the run is likely to apply.
static std::string listSteps(const CampaignOptions &options) {
  constexpr uint64_t kNumSamples = 200;
  // Any failure of a pass may be blamed on the canonicalizer.
  std::string text = "canonicalize " + options.aim.pipeline;
  for (const Case &seed : options.aim.seeds.cases)
    text += seed.pipeline + seed.text;
  for (const Family *family : options.source.families)
    for (uint64_t index = 0;
         index < kNumSamples && options.aim.pipeline.empty(); ++index)
      text += generate(*family, Choices::fromSeed(0, index)).text;
  return text;
}

/// Whether one of its steps is a whole pipeline, going by the names.
static bool runsOtherPasses(StringRef pipeline) {
  return pipeline.contains("-pipeline") ||
         pipeline.contains("lower-executable-target");
}

void forall::dropStaleIssues(mlir::MLIRContext &context,
                             CampaignOptions &options, FuzzRun &run) {
  Sandbox sandbox(context,
                  {.target = options.check.target, .timeout = kQuickTimeout});
  std::map<std::string, Case> reproducers;
  std::map<std::string, std::string> unreadable;
  for (const KnownIssue &issue : options.known.issues)
    if (Expected<Case> input =
            options.known.loadReproducer(issue, *options.check.target))
      reproducers[issue.id] = std::move(*input);
    else
      unreadable[issue.id] = toString(input.takeError());
  // A pipeline costs a start of the compiler, so it is replayed only if a case
  // may have its last pass.
  std::string steps = listSteps(options);
  bool mayRunAnyPass = llvm::any_of(options.aim.seeds.cases,
                                    [](const Case &seed) {
                                      return runsOtherPasses(seed.pipeline);
                                    }) ||
                       runsOtherPasses(options.aim.pipeline);
  llvm::erase_if(options.known.issues, [&](const KnownIssue &issue) {
    auto input = reproducers.find(issue.id);
    if (mayRunAnyPass || input == reproducers.end() ||
        issue.isWrongConversion())
      return false;
    std::vector<PipelinePass> passes = splitPipeline(input->second.pipeline);
    return !passes.empty() && !StringRef(steps).contains(passes.back().name);
  });
  auto getKey = [&](const KnownIssue &issue) {
    return getCacheKey(options.check.target->program,
                       toWire(reproducers[issue.id], issue.signatures));
  };
  // By id, why an issue is stale, or nothing if it is not.
  std::map<std::string, std::optional<std::string>> staleness(
      unreadable.begin(), unreadable.end());
  for (const KnownIssue &issue : options.known.issues)
    if (reproducers.contains(issue.id))
      if (auto kept = findCached<std::optional<std::string>>(getKey(issue)))
        staleness[issue.id] = *kept;
  // A memory error is not blamed: it may show in any way.
  for (bool isBlamed : {false, true}) {
    std::vector<Case> inputs;
    for (const KnownIssue &issue : options.known.issues)
      if (!staleness.contains(issue.id) && issue.dependsOnHeap() != isBlamed)
        inputs.push_back(reproducers[issue.id]);
    sandbox.prefetch(inputs, {},
                     isBlamed ? Prefetch::EachStep : Prefetch::Result);
  }
  llvm::erase_if(options.known.issues, [&](const KnownIssue &issue) {
    auto [entry, isNew] = staleness.try_emplace(issue.id);
    std::optional<std::string> &reason = entry->second;
    if (isNew) {
      reason = issue.findStaleness(sandbox, reproducers[issue.id]);
      // A busy machine or the heap may have made it look stale.
      if (!wasInterrupted() &&
          !(reason && issue.affects(options.check.target->version) &&
            !issue.dependsOnHeap()))
        writeCache(getKey(issue), toWire(reason));
    }
    bool isListed = issue.affects(options.check.target->version);
    if (reason && isListed)
      run.addStale(issue, *reason);
    return reason && !(isListed && issue.dependsOnHeap());
  });
}
