#include "triage/Regression.h"

#include "triage/Confirm.h"

using namespace forall;

static bool isLost(const Outcome &before, const Outcome &after) {
  return before.verdict == Verdict::Pass &&
         (after.verdict == Verdict::Declined ||
          (after.verdict == Verdict::Pass && before.isRestructured &&
           !after.isRestructured));
}

Change forall::classifyChange(const Outcome &baseline,
                              const Outcome &candidate) {
  // Where the baseline lacks the pass, the candidate is judged alone.
  ExitCode old = baseline.lacksStep ? ExitOk : getExitCode(baseline.verdict),
           now = getExitCode(candidate.verdict);
  if (baseline.verdict == Verdict::Pass && now == ExitTrouble)
    return Change::Unjudged;
  if (old == ExitTrouble || now == ExitTrouble)
    return Change::NotCompared;
  if (old == ExitFailure)
    return now == ExitFailure ? Change::Common : Change::Fix;
  return now == ExitFailure            ? Change::Suspect
         : isLost(baseline, candidate) ? Change::Lost
                                       : Change::None;
}

bool forall::isRegression(GateRun baseline, GateRun candidate) {
  constexpr unsigned kCandidateRuns = 4, kBaselineRuns = 8;
  auto repeat = [](GateRun side, bool poisons, unsigned numRuns) {
    return confirm(
        [&] {
          Outcome outcome = side(poisons);
          return outcome.lacksStep ? Outcome::make(Verdict::Declined, "")
                                   : outcome;
        },
        numRuns);
  };
  // The one run that most often clears a suspect comes first.
  return repeat(baseline, true, 1).isAlwaysOk &&
         (repeat(candidate, false, kCandidateRuns).alwaysFails ||
          repeat(candidate, true, kCandidateRuns).alwaysFails) &&
         repeat(baseline, false, kBaselineRuns).isAlwaysOk &&
         repeat(baseline, true, kBaselineRuns - 1).isAlwaysOk;
}
