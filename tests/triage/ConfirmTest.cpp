// Confirming a failure, and the decisions of a gate, on scripted runs.

#include "triage/Confirm.h"
#include "store/GateResult.h"
#include "tests/Helpers.h"

using namespace forall;
using enum Verdict;

namespace {
/// Gives `verdicts` in turn, and then the last one for ever.
struct ScriptedRuns {
  std::vector<Verdict> verdicts;
  size_t numRuns = 0;

  Outcome operator()(bool = false) {
    return {verdicts[std::min(numRuns++, verdicts.size() - 1)]};
  }
};
} // namespace

TEST(Confirm, ASteadyFailureIsNotFlaky) {
  ScriptedRuns runs{{Crash}};
  Confirmation result = confirm(runs, 3);
  EXPECT_EQ(result.outcome.verdict, Crash);
  EXPECT_TRUE(result.alwaysFails);
  EXPECT_FALSE(result.isFlaky || result.isAlwaysOk);
  EXPECT_EQ(runs.numRuns, 3U);
}

TEST(Confirm, OneFailureAmongPassesCountsAndIsFlaky) {
  Confirmation result = confirm(ScriptedRuns{{Pass, Pass, Race}}, 3);
  EXPECT_EQ(result.outcome.verdict, Race);
  EXPECT_TRUE(result.isFlaky);
  EXPECT_FALSE(result.alwaysFails || result.isAlwaysOk);
}

TEST(Confirm, AFailureThatNoFreshRunShowsIsDropped) {
  EXPECT_TRUE(confirm(ScriptedRuns{{Pass}}, 3).isAlwaysOk);
  EXPECT_FALSE(confirm(ScriptedRuns{{Pass, Unsupported}}, 3).isAlwaysOk);
}

TEST(Confirm, AHangIsWaitedForOnce) {
  ScriptedRuns runs{{Hang}};
  EXPECT_TRUE(confirm(runs, 3).alwaysFails);
  EXPECT_EQ(runs.numRuns, 1U);
}

TEST(Gate, ClassifiesEachPairOfVerdicts) {
  for (auto [baseline, candidate, change] :
       {std::tuple(Pass, Pass, Change::None),
        {Declined, Pass, Change::None},
        {Pass, Race, Change::Suspect},
        {Declined, Crash, Change::Suspect},
        {Crash, Declined, Change::Fix},
        {Crash, Mismatch, Change::Common},
        {Pass, Declined, Change::Lost},
        {BadInput, Crash, Change::NotCompared}})
    EXPECT_EQ(classifyChange({baseline}, {candidate}), change)
        << getName(baseline).str() << " to " << getName(candidate).str();
  EXPECT_EQ(classifyChange({.verdict = Pass, .isRestructured = true}, {Pass}),
            Change::Lost);
}

TEST(Gate, ARegressionIsSteadyOnBothSides) {
  auto onlyWhenPoisoned = [](bool poisons) {
    return Outcome{poisons ? Crash : Pass};
  };
  EXPECT_TRUE(
      isRegression(ScriptedRuns{{Pass}}, ScriptedRuns{{Crash, InvalidIR}}));
  EXPECT_TRUE(isRegression(ScriptedRuns{{Declined}}, onlyWhenPoisoned));
  EXPECT_FALSE(isRegression(onlyWhenPoisoned, ScriptedRuns{{Crash}}));
  EXPECT_FALSE(
      isRegression(ScriptedRuns{{Pass}}, ScriptedRuns{{Crash, Crash, Pass}}));
  EXPECT_FALSE(isRegression(ScriptedRuns{{Pass, Pass, Pass, Crash, Pass}},
                            ScriptedRuns{{Crash}}));
}

TEST(Gate, IsGreenOnlyIfEnoughWasTestedAndNothingRegressed) {
  GateResult gate{.tested = 10};
  gate.run.counts.total.cases = 100;
  gate.groups.push_back({.change = Change::Lost, .cases = 1});
  EXPECT_EQ(gate.getExitCode(), ExitOk);
  auto exitCodeAfter = [&](auto change) {
    GateResult changed = gate;
    change(changed);
    return changed.getExitCode();
  };
  EXPECT_EQ(exitCodeAfter([](auto &g) { g.tested = 9; }), ExitTrouble);
  EXPECT_EQ(exitCodeAfter([](auto &g) { g.run.counts.troubles = 1; }),
            ExitTrouble);
  EXPECT_EQ(exitCodeAfter([](auto &g) {
              g.run.required = {"host"};
              g.run.counts.add({.verdict = Verdict::Pass});
            }),
            ExitTrouble);
  EXPECT_EQ(exitCodeAfter([](auto &g) { g.failsOnLost = true; }), ExitFailure);
  EXPECT_EQ(exitCodeAfter(
                [](auto &g) { g.groups.front().change = Change::Unjudged; }),
            ExitTrouble);
  gate.failsOnUnchanged = true;
  EXPECT_EQ(gate.getExitCode(), ExitTrouble);
  gate.changed = 1;
  EXPECT_EQ(gate.getExitCode(), ExitOk);
  EXPECT_EQ(exitCodeAfter([](auto &g) {
              g.tested = 0;
              g.regressions.emplace_back();
            }),
            ExitFailure);
}
