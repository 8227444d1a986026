#include "campaign/Differ.h"

#include "core/Files.h"
#include "report/Markdown.h"
#include "report/Terminal.h"
#include "triage/Blame.h"
#include "triage/Triage.h"

using namespace forall;
namespace json = llvm::json;

json::Value forall::toJSON(const Comparison &comparison) {
  return json::Object{{"change", int(comparison.change)},
                      {"baseline", comparison.baseline},
                      {"candidate", comparison.candidate},
                      {"detail", jsonText(comparison.detail)}};
}

bool forall::fromJSON(const json::Value &value, Comparison &comparison,
                      json::Path path) {
  json::ObjectMapper fields(value, path);
  int change = 0;
  bool isWhole = fields && fields.map("change", change) &&
                 fields.map("baseline", comparison.baseline) &&
                 fields.map("candidate", comparison.candidate) &&
                 fields.map("detail", comparison.detail);
  comparison.change = Change(change);
  return isWhole;
}

static CheckOptions getBaselineOptions(const GateOptions &options) {
  CheckOptions check = options.campaign.check;
  check.target = options.baseline;
  return check;
}

Differ::Differ(mlir::MLIRContext &context, const GateOptions &options)
    : options(options), baseline(context, getBaselineOptions(options)),
      candidate(context, options.campaign.check) {}

static Outcome probeAfresh(Sandbox &sandbox, const Case &input,
                           bool poisonFreedMemory) {
  sandbox.restart();
  sandbox.poisonFreedMemory = poisonFreedMemory;
  Outcome outcome = sandbox.probe(input);
  sandbox.poisonFreedMemory = false;
  sandbox.restart();
  return outcome;
}

/// Whether a verdict may come from the heap, or from an earlier case.
static bool mayBeUnstable(const Outcome &outcome) {
  return isFailure(outcome.verdict) && outcome.executed.empty();
}

static bool isLost(const Outcome &before, const Outcome &after) {
  return before.verdict == Verdict::Pass &&
         (after.verdict == Verdict::Declined ||
          (after.verdict == Verdict::Pass && before.isRestructured &&
           !after.isRestructured));
}

Change Differ::classify(const Case &input, Outcome &before, Outcome &after,
                        bool &hasSeenLoss) {
  if (mayBeUnstable(before) && getExitCode(after.verdict) == ExitOk) {
    before = probeAfresh(baseline, input, /*poisonFreedMemory=*/false);
    after = probeAfresh(candidate, input, /*poisonFreedMemory=*/true);
  } else if (!hasSeenLoss && isLost(before, after)) {
    before = probeAfresh(baseline, input, /*poisonFreedMemory=*/false);
    after = probeAfresh(candidate, input, /*poisonFreedMemory=*/false);
    hasSeenLoss = isLost(before, after);
  }
  ExitCode old = getExitCode(before.verdict), now = getExitCode(after.verdict);
  if (old == ExitTrouble || now == ExitTrouble)
    return Change::NotCompared;
  if (old == ExitFailure)
    return now == ExitFailure ? Change::Common : Change::Fix;
  return now == ExitFailure      ? Change::Suspect
         : isLost(before, after) ? Change::Lost
                                 : Change::None;
}

std::vector<Comparison> Differ::compare(int64_t first, int64_t end) {
  bool isStored = size_t(first) < options.corpus.size();
  double limit = options.campaign.check.timeout;
  baseline.timeout = candidate.timeout =
      isStored ? limit : std::min(limit, kQuickTimeout);
  std::vector<Case> inputs, suspects;
  std::vector<Comparison> comparisons;
  for (int64_t number = first; number < end; ++number) {
    std::optional<Generated> origin;
    inputs.push_back(options.getCase(number, origin));
    comparisons.push_back({.candidate = {number, "corpus"}});
    if (origin)
      comparisons.back().candidate = {number, origin->family->name.str(),
                                      origin->features};
  }
  std::vector<Outcome> olds = baseline.probeAll(inputs),
                       news = candidate.probeAll(inputs);
  bool hasSeenLoss = false;
  for (auto [input, before, after, comparison] :
       llvm::zip_equal(inputs, olds, news, comparisons)) {
    Change change = comparison.change =
        classify(input, before, after, hasSeenLoss);
    const Outcome &telling =
        change == Change::Fix || getExitCode(before.verdict) == ExitTrouble
            ? before
            : after;
    comparison.baseline = before.verdict;
    if (change != Change::None)
      comparison.detail = telling.message.text;
    // A stored case may be meant to be bad input, but a generated one never is.
    comparison.candidate.setOutcome(after);
    comparison.candidate.message.clear();
    for (const Outcome *outcome : {&before, &after})
      if (isStored ? outcome->verdict == Verdict::Error : outcome->isTrouble())
        comparison.candidate.message =
            summarize(*outcome) + ": " + outcome->message.text;
    if (change == Change::Suspect)
      suspects.push_back(input);
  }
  candidate.prefetch(suspects, /*forBlame=*/true);
  for (auto [input, after, comparison] :
       llvm::zip_equal(inputs, news, comparisons))
    if (comparison.change == Change::Suspect)
      comparison.candidate.failures = {
          blame(candidate, input, after,
                [](const Signature &) { return false; })
              .back()
              .signature};
  return comparisons;
}

/// A use after free fails by chance, and for builds with different heaps the
/// chances differ. So the candidate has to fail every time on one kind of heap,
/// and the baseline never, not even where freed memory is overwritten.
bool Differ::isRegression(const Case &input) {
  constexpr int kCandidateRuns = 4, kBaselineRuns = 8;
  baseline.timeout = candidate.timeout = options.campaign.check.timeout;
  auto isGood = [&](bool poisonFreedMemory) {
    return getExitCode(
               probeAfresh(baseline, input, poisonFreedMemory).verdict) ==
           ExitOk;
  };
  auto alwaysFails = [&](bool poisonFreedMemory) {
    for (int run = 0; run < kCandidateRuns; ++run)
      if (Verdict verdict =
              probeAfresh(candidate, input, poisonFreedMemory).verdict;
          !isFailure(verdict) || verdict == Verdict::Hang)
        return isFailure(verdict);
    return true;
  };
  if (!isGood(true) || !(alwaysFails(false) || alwaysFails(true)))
    return false;
  return llvm::all_of(llvm::seq(2 * kBaselineRuns - 1),
                      [&](int run) { return isGood(run % 2); });
}

std::optional<Finding> Differ::examine(int64_t number) {
  std::optional<Generated> origin;
  Case input = options.getCase(number, origin);
  if (!isRegression(input))
    return std::nullopt;
  TriageOptions triaging{
      .budget = getDefaultBudget(*candidate.getOptions().target),
      .origin = origin ? &*origin : nullptr,
      .mustHold = [&](const Case &smaller) {
        baseline.timeout = std::min(baseline.timeout, kQuickTimeout);
        return getExitCode(baseline.probe(smaller).verdict) == ExitOk;
      }};
  // What fails only where freed memory is overwritten is reduced there.
  candidate.poisonFreedMemory =
      !isFailure(probeAfresh(candidate, input, false).verdict);
  bool poisonFreedMemory = candidate.poisonFreedMemory;
  std::optional<Finding> finding = triage(candidate, input, triaging).finding;
  if (!finding || !isRegression({input.name, finding->files["case.mlir"]})) {
    triaging.budget = 0;
    candidate.poisonFreedMemory = poisonFreedMemory;
    finding = triage(candidate, input, triaging).finding;
  }
  candidate.poisonFreedMemory = false;
  if (finding) {
    addBugReport(*finding);
    finding->isFlaky |= poisonFreedMemory;
    finding->family = origin ? origin->family->name : "corpus";
    finding->caseIndex = number - (origin ? int64_t(options.corpus.size()) : 0);
  }
  return finding;
}
