#include "campaign/Differ.h"

#include "report/Markdown.h"
#include "report/Terminal.h"
#include "triage/Blame.h"
#include "triage/Triage.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace forall;

static CheckOptions getBaselineOptions(const GateOptions &options) {
  CheckOptions check = options.campaign.check;
  check.target = options.baseline;
  return check;
}

Differ::Differ(mlir::MLIRContext &context, const GateOptions &options)
    : options(options), baseline(context, getBaselineOptions(options)),
      candidate(context, options.campaign.check) {}

static Outcome runAfresh(Sandbox &sandbox, const Case &input,
                         bool poisonFreedMemory) {
  llvm::SaveAndRestore heap(sandbox.poisonFreedMemory, poisonFreedMemory);
  return sandbox.probeAfresh(input);
}

/// Runs both sides again where the change may come from the heap or from an
/// earlier case: a fix of a crash, and the first loss of a batch.
static Change classifyWithCare(Differ &differ, const Case &input,
                               Outcome &before, Outcome &after,
                               bool &hasSeenLoss) {
  Change change = classifyChange(before, after);
  bool isFixedCrash = change == Change::Fix && before.executed.empty();
  if (!isFixedCrash && (change != Change::Lost || hasSeenLoss))
    return change;
  before = runAfresh(differ.baseline, input, /*poisonFreedMemory=*/false);
  after = runAfresh(differ.candidate, input, isFixedCrash);
  change = classifyChange(before, after);
  hasSeenLoss |= !isFixedCrash && change == Change::Lost;
  return change;
}

/// Whether a stored case could not be judged by the harness's fault, or by that
/// of a file that stops in the middle and might have shown a regression.
static bool isDamaged(const Case &input, const Outcome &outcome) {
  return outcome.verdict == Verdict::Error ||
         (outcome.verdict == Verdict::BadInput && isCutShort(input));
}

std::vector<Comparison> CompareBatch::serve(Differ &differ) const {
  auto &[options, baseline, candidate] = differ;
  std::vector<SourcedCase> cases =
      options.getAll(llvm::to_vector(llvm::seq(first, end)));
  bool isStored = !cases.front().origin;
  double limit = options.campaign.check.timeout;
  baseline.timeout = candidate.timeout =
      isStored ? limit : std::min(limit, kQuickTimeout);
  baseline.effort = candidate.effort =
      isStored ? Effort::Full : Effort::Sampled;
  std::vector<Case> inputs = getInputs(cases), suspects;
  std::vector<Outcome> olds = baseline.probeAll(inputs),
                       news = candidate.probeAll(inputs);
  std::vector<Comparison> comparisons;
  bool hasSeenLoss = false;
  for (auto [i, input, before, after] : llvm::enumerate(inputs, olds, news)) {
    Change change = classifyWithCare(differ, input, before, after, hasSeenLoss);
    Comparison &comparison = comparisons.emplace_back(
        change, before.verdict, CaseRecord::of(int64_t(first + i), cases[i]));
    const Outcome &telling =
        change == Change::Fix || getExitCode(before.verdict) == ExitTrouble
            ? before
            : after;
    if (change != Change::None)
      comparison.detail = telling.message.text;
    // A stored case may be meant to be bad input, but a generated one never is.
    comparison.candidate.setOutcome(after);
    comparison.candidate.message.clear();
    for (const Outcome *outcome : {&before, &after})
      if (isStored ? isDamaged(input, *outcome) : outcome->isTrouble())
        comparison.candidate.message =
            (isStored ? input.getLabel() + ": " : "") + summarize(*outcome) +
            ": " + outcome->message.text;
    if (change == Change::Suspect)
      suspects.push_back(input);
  }
  candidate.prefetch(suspects, /*forBlame=*/true);
  for (auto [input, after, comparison] :
       llvm::zip_equal(inputs, news, comparisons))
    if (comparison.change == Change::Suspect)
      comparison.candidate.failures = {
          blame(candidate, input, after).back().signature};
  return comparisons;
}

static bool confirmRegression(Differ &differ, const Case &input) {
  differ.baseline.timeout = differ.candidate.timeout =
      differ.options.campaign.check.timeout;
  return isRegression(
      [&](bool poisons) { return runAfresh(differ.baseline, input, poisons); },
      [&](bool poisons) {
        return runAfresh(differ.candidate, input, poisons);
      });
}

std::optional<Finding> ExamineSuspect::serve(Differ &differ) const {
  auto &[options, baseline, candidate] = differ;
  baseline.effort = candidate.effort = Effort::Full;
  SourcedCase subject = options.get(number);
  const Case &input = subject.input;
  if (!confirmRegression(differ, input))
    return std::nullopt;
  TriageOptions triaging{
      .budget = getDefaultBudget(*candidate.getOptions().target),
      .origin = subject.origin ? &*subject.origin : nullptr,
      .mustHold = [&](const Case &smaller) {
        baseline.timeout = std::min(baseline.timeout, kQuickTimeout);
        return getExitCode(baseline.probe(smaller).verdict) == ExitOk;
      }};
  // What fails only where freed memory is overwritten is reduced there.
  llvm::SaveAndRestore heap(candidate.poisonFreedMemory,
                            !isFailure(candidate.probeAfresh(input).verdict));
  Triaged result = triage(candidate, input, triaging);
  if (!result.finding || !confirmRegression(differ, result.reduced)) {
    triaging.budget = 0;
    result = triage(candidate, input, triaging);
  }
  if (std::optional<Finding> &finding = result.finding) {
    finding->isFlaky |= candidate.poisonFreedMemory;
    finding->family = subject.getFamily();
    finding->caseIndex =
        int64_t(number - (subject.origin ? options.stored.size() : 0));
    addBugReport(*finding);
  }
  return result.finding;
}
