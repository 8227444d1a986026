#include "check/Sandbox.h"

#include "check/ModelCheck.h"
#include "targets/coverage/Breakpoints.h"

using namespace forall;

namespace {
struct CompileOnly {
  Case input;
  FORALL_FIELDS(input)

  Product serve(CaseRunner &runner) const { return runner.compileOnly(input); }
};

struct SimulateOriginal {
  Case input;
  FORALL_FIELDS(input)

  bool serve(CaseRunner &runner) const {
    return !runner.load(input) && !runner.getJudge().simulateOriginal();
  }
};

struct CompileOriginal {
  Case input;
  Executor executor = Executor::Host;
  unsigned firstStep = 0;
  FORALL_FIELDS(input, executor, firstStep)

  Kernels serve(CaseRunner &runner) const {
    if (std::optional<Outcome> problem = runner.load(input, firstStep))
      return {.problem = problem->message.text};
    auto [obstacle, lowered] = runner.getJudge().lowerOriginal();
    if (!lowered)
      return {.problem = obstacle.message.text};
    return compileKernels(std::move(lowered), runner.getOriginal(),
                          runner.getOptions().limits, executor,
                          /*avoidsWrongConversions=*/true);
  }
};

struct PrefetchCases {
  std::vector<Case> inputs;
  Prefetch extent = Prefetch::Result;
  FORALL_FIELDS(inputs, extent)

  Done serve(CaseRunner &runner) const {
    runner.prefetch(inputs, extent);
    return {};
  }
};

struct FindActivePasses {
  Case input;
  FORALL_FIELDS(input)

  std::map<std::string, bool> serve(CaseRunner &runner) const {
    return runner.findActivePasses(input);
  }
};
} // namespace

JudgeCase::Reply JudgeCase::serve(CaseRunner &runner) const {
  breakpoints::takeFound();
  auto [outcome, lowered] =
      version ? runner.compare(input, *version) : runner.check(input, range);
  outcome.numNewBlocks = breakpoints::takeFound();
  Reply reply{std::move(outcome)};
  if (lowered && (reply.outcome.is<Passed>() || isCareful))
    for (Executor executor : devices)
      reply.kernels[executor] =
          compileKernels(lowered->clone(), runner.getOriginal(),
                         runner.getOptions().limits, executor, isCareful);
  return reply;
}

static Kernels explainLostKernels(const Outcome &death) {
  return {.problem =
              death.message.text + " while compiling the kernels" +
              (death.notes.empty() ? "" : ", " + death.notes.front().text)};
}

Kernels Sandbox::compileOriginal(const Case &input, Executor executor,
                                 unsigned firstStep) {
  Answer<Kernels> kernels = ask(CompileOriginal{input, executor, firstStep});
  return kernels.value_or(explainLostKernels(kernels.death));
}

std::vector<JudgeCase::Reply> Sandbox::judge(ArrayRef<JudgeCase> requests,
                                             const Settings &settings) {
  std::vector<JudgeCase::Reply> replies;
  for (auto [request, answer] :
       llvm::zip_equal(requests, askEach(requests, settings))) {
    std::map<Executor, Kernels> lost;
    if (!answer && answer.death.stage == Stage::Codegen) {
      for (Executor executor : request.devices)
        lost[executor] = explainLostKernels(answer.death);
      answer = ask(JudgeCase{request.input, request.range, request.version},
                   settings);
    }
    // A death in the lowering is the compiler's only if the lowering is its
    // own, and takes the original.
    if (!answer && answer.death.stage == Stage::Lower &&
        !(getOptions().target->capabilities.isOwnMlir &&
          ask(SimulateOriginal{request.input}, settings).value_or(false)))
      answer = ask(request, settings.with(&Settings::skipsSim, true));
    replies.push_back(answer ? std::move(*answer)
                             : JudgeCase::Reply{std::move(answer.death)});
    replies.back().kernels.merge(lost);
  }
  return replies;
}

std::vector<std::string> Sandbox::attribute(Executor executor,
                                            JudgeCase request,
                                            const Settings &settings,
                                            device::Result &result) {
  if (getInfo(executor).avoidWrongConversions &&
      result.verdict != Verdict::Race) {
    request.devices = {executor};
    request.isCareful = true;
    Kernels careful = judge(request, settings).front().kernels[executor];
    if (!careful.avoided.empty() &&
        devices.run(executor, careful).front().isPass())
      return careful.avoided;
  }
  result = device::attribute(
      result, devices
                  .run(executor, compileOriginal(request.input, executor,
                                                 request.range.begin))
                  .front());
  return {};
}

std::vector<Outcome> Sandbox::run(std::vector<JudgeCase> requests,
                                  const Settings &settings) {
  SmallVector<Executor> executors = getOptions().executors.getDevices();
  for (JudgeCase &request : requests)
    request.devices = executors;
  std::vector<JudgeCase::Reply> replies = judge(requests, settings);
  for (Executor executor : executors) {
    std::vector<size_t> waiting;
    std::vector<Kernels> all;
    for (auto [i, reply] : llvm::enumerate(replies))
      if (reply.outcome.is<Passed>() && reply.kernels.contains(executor)) {
        waiting.push_back(i);
        all.push_back(std::move(reply.kernels[executor]));
      }
    for (auto [i, kernels, result] :
         llvm::zip_equal(waiting, all, devices.run(executor, all))) {
      std::vector<std::string> misconverted;
      if (result.isFailure())
        misconverted = attribute(executor, requests[i], settings, result);
      devices.record(replies[i].outcome, executor, result, kernels,
                     misconverted);
    }
  }
  std::vector<Outcome> outcomes;
  for (JudgeCase::Reply &reply : replies)
    outcomes.emplace_back(std::move(reply.outcome)).requireExecution();
  return outcomes;
}

Outcome Sandbox::probe(const Case &input, const Settings &settings,
                       StepRange range) {
  return input.driver == Driver::Compiler
             ? checkModel(*this, input, settings)
             : run({{input, range}}, settings).front();
}

Outcome Sandbox::probeAfresh(const Case &input, const Settings &settings) {
  restart();
  Outcome outcome = probe(input, settings.with(&Settings::usesTool, true));
  restart();
  return outcome;
}

std::vector<Outcome> Sandbox::probeAll(ArrayRef<Case> inputs,
                                       const Settings &settings) {
  if (!std::ranges::all_of(inputs, [](const Case &input) {
        return input.driver == Driver::Opt;
      })) {
    std::vector<Outcome> outcomes;
    for (const Case &input : inputs)
      outcomes.push_back(probe(input, settings));
    return outcomes;
  }
  prefetch(inputs, settings);
  std::vector<JudgeCase> requests;
  for (const Case &input : inputs)
    requests.push_back({input});
  return run(std::move(requests), settings);
}

Outcome Sandbox::compare(const Case &before, const Case &after,
                         const Settings &settings) {
  return run({{before, {}, after}}, settings).front();
}

void Sandbox::prefetch(ArrayRef<Case> inputs, const Settings &settings,
                       Prefetch extent) {
  const auto &target = getOptions().target->capabilities;
  bool usesLibrary =
      target.hasLibrary && getOptions().forCompiler(settings).mayLoadLibrary &&
      llvm::none_of(inputs, std::mem_fn(&Case::isAsWritten)) &&
      llvm::all_equal(llvm::map_range(inputs, std::mem_fn(&Case::flags)));
  if (target.isSlowToStart && !usesLibrary && !inputs.empty())
    ask(PrefetchCases{inputs, extent}, settings);
}

std::vector<std::map<std::string, bool>>
Sandbox::findActivePasses(ArrayRef<Case> inputs, const Settings &settings) {
  prefetch(inputs, settings, Prefetch::EachStep);
  auto requests = llvm::map_to_vector<0>(
      inputs, [](const Case &input) { return FindActivePasses{input}; });
  std::vector<std::map<std::string, bool>> all;
  for (const auto &active : askEach(ArrayRef(requests), settings))
    all.push_back(active.value_or(std::map<std::string, bool>()));
  return all;
}

std::vector<Product> Sandbox::compileAll(ArrayRef<Case> inputs,
                                         const Settings &settings) {
  prefetch(inputs, settings);
  auto requests = llvm::map_to_vector(
      inputs, [](const Case &input) { return CompileOnly{input}; });
  std::vector<Product> products;
  for (const Answer<Product> &product : askEach(ArrayRef(requests), settings))
    products.push_back(product.value_or(Product{Product::Broken}));
  return products;
}
