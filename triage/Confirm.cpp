#include "triage/Confirm.h"

using namespace forall;

Confirmation forall::confirm(FreshRun run, unsigned numRuns) {
  Confirmation result;
  for (unsigned number = 0; number < numRuns; ++number) {
    Outcome outcome = run();
    Verdict verdict = outcome.verdict;
    result.alwaysFails &= isFailure(verdict);
    result.isAlwaysOk &= getExitCode(verdict) == ExitOk;
    result.isFlaky |= number > 0 && verdict != result.outcome.verdict;
    if (!isFailure(result.outcome.verdict))
      result.outcome = std::move(outcome);
    if (verdict == Verdict::Hang ||
        (isFailure(result.outcome.verdict) && !result.alwaysFails))
      break;
  }
  return result;
}

Confirmation forall::confirm(Sandbox &sandbox, const Case &input,
                             unsigned numRuns) {
  return confirm([&] { return sandbox.probeAfresh(input); }, numRuns);
}

Outcome forall::checkCase(Sandbox &sandbox, const Case &input) {
  return checkCases(sandbox, input).front();
}

/// Starting the compiler is slow. What it says again with the cases in the
/// opposite order is no effect of the others, and needs no process of its own.
static void dropRepeatable(Sandbox &sandbox, ArrayRef<Case> inputs,
                           ArrayRef<Outcome> outcomes,
                           std::vector<size_t> &doubtful) {
  auto lived = llvm::filter_to_vector(llvm::reverse(doubtful), [&](size_t i) {
    return !llvm::is_contained({Verdict::Crash, Verdict::Hang},
                               outcomes[i].verdict);
  });
  std::vector<Case> again;
  for (size_t i : lived)
    again.push_back(inputs[i]);
  sandbox.restart();
  for (auto [i, second] : llvm::zip_equal(lived, sandbox.probeAll(again)))
    if (second.verdict == outcomes[i].verdict &&
        second.message.text == outcomes[i].message.text)
      llvm::erase(doubtful, i);
}

std::vector<Outcome> forall::checkCases(Sandbox &sandbox,
                                        ArrayRef<Case> inputs) {
  bool isAlone = sandbox.isFresh() && inputs.size() == 1;
  std::vector<Outcome> outcomes = sandbox.probeAll(inputs);
  // A failure may have damaged the child for all that came after it.
  std::vector<size_t> doubtful;
  for (auto [i, outcome] : llvm::enumerate(outcomes))
    if (isFailure(outcome.verdict) ||
        (!doubtful.empty() && outcome.isTrouble()))
      doubtful.push_back(i);
  if (doubtful.empty())
    return outcomes;
  if (isAlone)
    doubtful.clear();
  else if (sandbox.getOptions().target->capabilities.isolatesCases)
    dropRepeatable(sandbox, inputs, outcomes, doubtful);
  for (size_t i : doubtful)
    outcomes[i] = confirm(sandbox, inputs[i], /*numRuns=*/1).outcome;
  sandbox.restart();
  return outcomes;
}
