#include "report/SectionResult.h"

using namespace forall;

const SectionResult::Run &SectionResult::getGravest() const {
  auto rank = [](const Run &run) {
    const Outcome &outcome = run.outcome;
    // Of two passes, the weaker one tells what the section has shown.
    return std::tuple(
        isFailure(outcome.verdict), getExitCode(outcome.verdict) == ExitTrouble,
        outcome.verdict == Verdict::Error, outcome.verdict == Verdict::Pass,
        outcome.basis.strength == Strength::Sampled,
        outcome.basis.strength == Strength::Tested);
  };
  return *std::ranges::max_element(runs, {}, rank);
}
