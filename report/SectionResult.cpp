#include "report/SectionResult.h"

using namespace forall;

const SectionResult::Run &SectionResult::getGravest() const {
  auto rank = [](const Run &run) {
    const Outcome &outcome = run.outcome;
    // Of two passes, the weaker one tells what the section has shown.
    return std::tuple(!outcome.isOk() && !run.excuse, outcome.isFailure(),
                      outcome.is<NotJudged>(),
                      outcome.getVerdict() == Verdict::Error,
                      outcome.is<Passed>(),
                      outcome.as<Passed>().strength == Strength::Sampled,
                      outcome.as<Passed>().strength == Strength::Tested);
  };
  return *std::ranges::max_element(runs, {}, rank);
}
