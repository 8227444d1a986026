// The part of a check that compiles kernels and runs them on the devices.

#include "check/Sandbox.h"

using namespace forall;
namespace json = llvm::json;

std::optional<Compiled> Sandbox::askForJob(const Case &input,
                                           json::Value request) {
  Outcome death;
  if (auto answer = ask(compileJob, input, std::move(request), &death))
    return readJob(*answer);
  return device::Result::skip(
      "codegen", death.message.text + " while compiling the kernels" +
                     (death.frames.empty() ? "" : ", in " + death.frames[0]));
}

std::optional<Compiled> Sandbox::compileLast(const Case &input,
                                             StringRef executor) {
  return askForJob(input, requestJob(executor));
}

Compiled Sandbox::compileOriginal(const Case &input, StringRef executor,
                                  unsigned firstStep) {
  return *askForJob(input, requestOriginalJob(executor, firstStep));
}

Sandbox::Staged Sandbox::stage(const Case &input, unsigned firstStep,
                               Outcome outcome) {
  Staged staged{&input, firstStep, std::move(outcome)};
  if (staged.outcome.verdict != Verdict::Pass)
    return staged;
  for (StringRef executor : options.executors.getDevices())
    if (std::optional<Compiled> kernels = compileLast(input, executor))
      staged.kernels.emplace(executor, std::move(*kernels));
    else if (!staged.kernels.empty())
      // The child died of the first, and the lowered program with it.
      staged.kernels.emplace(executor, staged.kernels.begin()->second);
  return staged;
}

void Sandbox::runOnDevice(StringRef executor,
                          llvm::MutableArrayRef<Staged> cases) {
  std::vector<Staged *> waiting;
  std::vector<const device::Job *> jobs;
  for (Staged &staged : cases) {
    auto found = staged.kernels.find(executor);
    if (found == staged.kernels.end() ||
        staged.outcome.verdict != Verdict::Pass)
      continue;
    if (auto *skip = std::get_if<device::Result>(&found->second)) {
      devices.record(staged.outcome, executor, *skip, nullptr);
      continue;
    }
    waiting.push_back(&staged);
    jobs.push_back(&std::get<device::Job>(found->second));
  }
  for (auto [staged, job, result] :
       llvm::zip_equal(waiting, jobs, devices.run(executor, jobs))) {
    if (result.isFailure()) {
      Compiled unfused =
          compileOriginal(*staged->input, executor, staged->firstStep);
      auto *baseline = std::get_if<device::Job>(&unfused);
      result = device::attribute(
          result, baseline ? devices.run(executor, {baseline}).front()
                           : std::get<device::Result>(unfused));
    }
    devices.record(staged->outcome, executor, result, job);
  }
}

std::vector<Outcome> Sandbox::finish(llvm::MutableArrayRef<Staged> cases) {
  for (StringRef executor : options.executors.getDevices())
    runOnDevice(executor, cases);
  std::vector<Outcome> outcomes;
  for (Staged &staged : cases)
    outcomes.emplace_back(std::move(staged.outcome)).requireExecution();
  return outcomes;
}
