#include "campaign/Seeds.h"

#include "sources/Functions.h"
#include "sources/mutation/Mutation.h"
#include "targets/Schedule.h"
#include "targets/external/Exchange.h"

using namespace mlir;
using namespace forall;

/// A seed that takes more steps is scaled down, and is drawn less often.
constexpr int64_t kCheapSteps = Seeds::kMostSteps / 32;
constexpr unsigned kFullWeight = 256;
constexpr int64_t kTooLarge = INT64_MAX - 1, kCannotRun = INT64_MAX;

namespace {
struct Seed {
  Case input;
  unsigned weight = 0;
  FORALL_FIELDS(input, weight)
};

/// Gives a user's case in forms that can be edited.
struct MakeSeeds {
  Case input;
  /// If set, the pipeline whose kind of function the seeds get.
  std::string adaptsTo;
  FORALL_FIELDS(input, adaptsTo)

  struct Reply {
    std::vector<Seed> seeds;
    std::string obstacle;
    bool isUnreadable = false;
    FORALL_FIELDS(seeds, obstacle, isUnreadable)
  };
  Reply serve(CaseRunner &runner) const;
};
} // namespace

/// What one run of `seed` costs. It sets whether that needs contents for empty
/// tensors.
static int64_t countSteps(CaseRunner &runner, Case &seed) {
  for (bool assumesContents : {false, true}) {
    seed.assumesContents = assumesContents;
    std::optional<Outcome> problem = runner.load(seed);
    if (problem && problem->getVerdict() == Verdict::Unsupported &&
        !problem->is(Reason::NoOutputs))
      return problem->as<NotJudged>().missing.empty() ? kTooLarge : kCannotRun;
    if (problem)
      continue;
    int64_t steps = 0;
    for (const auto &[name, run] : runner.getReferences())
      steps += run.execution.steps;
    return steps;
  }
  return kCannotRun;
}

/// Passes take one function as well as another, so there is a text for each
/// that no other calls.
static std::vector<std::string> splitByFunction(ModuleOp whole,
                                                ArrayRef<std::string> args) {
  size_t count = listUncalled(whole).size();
  if (count <= 1 || findSchedule(whole) || whole->hasAttr(kForeignSchedule))
    return {writeCase(whole, args)};
  std::vector<std::string> texts;
  for (size_t kept : llvm::seq(count)) {
    OwningOpRef<ModuleOp> copy = whole.clone();
    for (auto [number, function] : llvm::enumerate(listUncalled(*copy)))
      if (number != kept)
        function->erase();
    texts.push_back(writeCase(*copy, {}));
  }
  return texts;
}

/// A pass may act only on large sizes. So beside a cheap form of `seed`, there
/// is the largest that can be run, and `seed` itself, which is only compiled.
static void addSizes(CaseRunner &runner, Case seed, std::vector<Seed> &seeds) {
  int64_t steps = countSteps(runner, seed);
  if (steps > kCheapSteps) {
    seeds.push_back({seed, kFullWeight / 2});
    seeds.back().input.isOnlyCompiled = true;
  }
  bool hasLargest = false;
  constexpr unsigned kMostPlaces = 4;
  for (unsigned place = 0;
       steps > kCheapSteps && steps != kCannotRun && place < kMostPlaces;) {
    std::optional<Case> smaller = scaleDown(runner.getContext(), seed, place);
    int64_t fewer = smaller ? countSteps(runner, *smaller) : kCannotRun;
    if (!smaller || fewer > steps) {
      ++place;
      continue;
    }
    if (steps < kTooLarge && !std::exchange(hasLargest, true))
      seeds.push_back({seed, unsigned(kFullWeight * kCheapSteps / steps / 2)});
    std::tie(seed, steps) = std::pair(*smaller, fewer);
  }
  if (steps >= kTooLarge)
    return;
  unsigned weight = kFullWeight * kCheapSteps / std::max(steps, kCheapSteps);
  seeds.push_back({seed, weight});
  // The search for sizes costs many runs, so most mutants start from its
  // result.
  if (!runner.load(seed) && runner.getReferences().size() == 1)
    if (const Reference &run = runner.getReferences().front().second;
        run.wasSearched) {
      seeds.back().weight = weight / 8;
      seed.text =
          "// ARGS: " + run.args + "\n" + seed.withoutDirectives({"ARGS"});
      if (countSteps(runner, seed) < kTooLarge)
        seeds.push_back({seed, weight});
    }
}

MakeSeeds::Reply MakeSeeds::serve(CaseRunner &runner) const {
  if (input.driver == Driver::Compiler)
    return {.obstacle = "it is a model for iree-compile"};
  std::string pipeline;
  OwningOpRef<ModuleOp> whole = runner.translate(input, pipeline);
  if (!whole) {
    Outcome outcome = runner.check(input).outcome;
    return {.obstacle = outcome.message.text,
            .isUnreadable =
                outcome.is(Reason::Unparsable) && !input.expectsErrors()};
  }
  if (!adaptsTo.empty())
    adaptFunctions(*whole, adaptsTo);
  if (listEditable(*whole).empty())
    return {.obstacle = "it has no function of one block to edit"};
  Reply reply;
  for (std::string &text : splitByFunction(*whole, input.getArgs()))
    addSizes(runner,
             {.name = "case.mlir",
              .text = std::move(text),
              .pipeline = pipeline,
              .flags = input.flags},
             reply.seeds);
  return reply;
}

/// What `MakeSeeds` gives for each of `inputs`. A section with several RUN
/// lines is read and run once.
static std::vector<MakeSeeds::Reply>
makeSeeds(Sandbox &sandbox, ArrayRef<Case> inputs, bool adapts) {
  auto isSameProgram = [&](const Case &lhs, const Case &rhs) {
    return !adapts && lhs.text == rhs.text && lhs.flags == rhs.flags &&
           lhs.obstacle == rhs.obstacle && lhs.driver == rhs.driver &&
           llvm::none_of(ArrayRef{&lhs, &rhs}, [](const Case *own) {
             return own->pipeline.empty() || interpretsSchedule(own->pipeline);
           });
  };
  std::vector<MakeSeeds::Reply> replies;
  for (auto [number, input] : llvm::enumerate(inputs)) {
    if (number % sandbox.getBatchSize() == 0)
      sandbox.prefetch(
          inputs.drop_front(number).take_front(sandbox.getBatchSize()), {},
          Prefetch::Reading);
    if (number && isSameProgram(inputs[number - 1], input)) {
      replies.push_back(MakeSeeds::Reply(replies.back()));
      for (Seed &seed : replies.back().seeds)
        seed.input.pipeline = input.pipeline;
      continue;
    }
    AnswerTo<MakeSeeds> answer = sandbox.ask(
        MakeSeeds{input, adapts ? input.pipeline : ""}, {.runsWhole = true});
    replies.push_back(answer.value_or(
        MakeSeeds::Reply{.obstacle = answer.death.message.text}));
  }
  return replies;
}

static std::vector<Outcome> probeSeeds(Sandbox &sandbox, ArrayRef<Seed> seeds) {
  return sandbox.probeAll(
      llvm::map_to_vector<0>(seeds, std::mem_fn(&Seed::input)),
      {Effort::OneRun, kQuickTimeout});
}

std::optional<std::string> Seeds::add(Sandbox &sandbox, const FileSource &files,
                                      bool hasOwnPipeline) {
  std::vector<Case> inputs;
  for (uint64_t number : llvm::seq(files.size())) {
    Case &input = inputs.emplace_back(files.get(number).input);
    // Passes after a schedule only tidy up for FileCheck. Without them, each of
    // its steps can be blamed.
    std::vector<PipelinePass> passes = splitPipeline(input.pipeline);
    if (!hasOwnPipeline && !passes.empty() && passes.front().options.empty() &&
        StringRef(passes.front().name).ends_with("-interpreter"))
      input.pipeline.clear();
  }
  std::vector<Seed> made;
  std::vector<std::string> labels;
  std::optional<std::string> obstacle;
  llvm::StringSet<> readable;
  for (auto [input, reply] :
       llvm::zip_equal(inputs, makeSeeds(sandbox, inputs, hasOwnPipeline))) {
    if (reply.isUnreadable)
      unreadable.try_emplace(input.name, reply.obstacle);
    else
      readable.insert(input.name);
    if (reply.seeds.empty() && !obstacle)
      obstacle = input.getLabel() + ": " + reply.obstacle;
    llvm::append_range(made, reply.seeds);
    labels.resize(made.size(), input.getLabel());
  }
  for (StringRef name : readable.keys())
    unreadable.erase(name.str());

  for (auto [seed, label, outcome] :
       llvm::zip_equal(made, labels, probeSeeds(sandbox, made))) {
    // The result may have what cannot be run, though the seed has not.
    if ((outcome.getVerdict() == Verdict::Unsupported &&
         outcome.stage > Stage::Transform) ||
        outcome.is(Reason::UnknownOutput))
      seed.input.isOnlyCompiled = true;
    else if (outcome.is<NotJudged>() && !outcome.is(Reason::OnlyCompiled)) {
      obstacle = obstacle.value_or(label + ": " + outcome.message.text);
      continue;
    }
    // Most mutants of a seed that fails, or that is left alone, fare alike.
    unsigned rarer = outcome.isFailure() ? 8 : outcome.is<Declined>() ? 3 : 1;
    cases.push_back(std::move(seed.input));
    weights.push_back(llvm::divideCeil(std::max(seed.weight, 1U), rarer));
  }
  return obstacle;
}

void Seeds::borrow(Sandbox &sandbox, const FileSource &files,
                   ArrayRef<Case> pipelines) {
  std::vector<Case> inputs;
  for (const Case &steps : pipelines)
    for (uint64_t number : llvm::seq(files.size())) {
      Case &input = inputs.emplace_back(files.get(number).input);
      input.pipeline = steps.pipeline;
      input.flags = steps.flags;
    }
  std::vector<Seed> made;
  for (const MakeSeeds::Reply &reply :
       makeSeeds(sandbox, inputs, /*adapts=*/true))
    llvm::append_range(made, reply.seeds);
  for (auto [seed, outcome] :
       llvm::zip_equal(made, probeSeeds(sandbox, made))) {
    if (!seed.input.isOnlyCompiled)
      donors.push_back(seed.input);
    if (outcome.is<Passed>() || outcome.isFailure() ||
        outcome.is(Reason::OnlyCompiled)) {
      cases.push_back(std::move(seed.input));
      weights.push_back(llvm::divideCeil(std::max(seed.weight, 1U), 4));
    }
  }
}
