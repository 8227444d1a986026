#include "campaign/Differ.h"

#include "report/BugReport.h"
#include "report/Terminal.h"
#include "triage/Blame.h"
#include "triage/Triage.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace forall;

static CheckOptions getSide(const GateOptions &options, bool isBaseline) {
  CheckOptions check = options.campaign.check;
  check.peer = options.baseline;
  if (isBaseline)
    std::swap(check.target, check.peer);
  return check;
}

Differ::Differ(mlir::MLIRContext &context, const GateOptions &options)
    : options(options),
      baseline(context, getSide(options, /*isBaseline=*/true)),
      candidate(context, getSide(options, /*isBaseline=*/false)) {
  baseline.mayLoadLibrary = candidate.mayLoadLibrary = true;
}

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

/// Runs both sides on `inputs`, and completes the comparison of each.
static void judgeBoth(Differ &differ, ArrayRef<Case> inputs,
                      ArrayRef<Comparison *> comparisons, bool isStored) {
  auto &[options, baseline, candidate] = differ;
  baseline.effort = candidate.effort = Effort::Full;
  std::vector<Outcome> olds = baseline.probeAll(inputs),
                       news = candidate.probeAll(inputs);
  std::vector<Case> suspects;
  bool hasSeenLoss = false;
  for (auto [input, before, after, comparison] :
       llvm::zip_equal(inputs, olds, news, comparisons)) {
    Change change = comparison->change =
        classifyWithCare(differ, input, before, after, hasSeenLoss);
    comparison->baseline = before.verdict;
    comparison->isChanged |= before.verdict != after.verdict;
    const Outcome &telling =
        change == Change::Fix || (getExitCode(before.verdict) == ExitTrouble &&
                                  !before.lacksStep)
            ? before
            : after;
    if (change != Change::None)
      comparison->detail = telling.message.text;
    // A stored case may be meant to be bad input, but a generated one never is.
    comparison->candidate.setOutcome(after);
    comparison->candidate.message.clear();
    if (change != Change::None)
      comparison->candidate.input = input;
    if (!comparison->candidate.discarded.empty()) {
      comparison->change = Change::None;
      comparison->isChanged = false;
      continue;
    }
    for (const Outcome *outcome : {&before, &after})
      if (isStored || comparison->candidate.isDerived
              ? isDamaged(input, *outcome)
              : outcome->isTrouble())
        comparison->candidate.message =
            (isStored ? input.getLabel() + ": " : "") + summarize(*outcome) +
            ": " + outcome->message.text;
    if (change == Change::Suspect && after.verdict != Verdict::Hang)
      suspects.push_back(input);
  }

  candidate.prefetch(suspects, /*forBlame=*/true);
  // To blame a hang takes as long again, so one stands for all of its batch.
  std::optional<Signature> hang;
  for (auto [input, after, comparison] :
       llvm::zip_equal(inputs, news, comparisons)) {
    if (comparison->change != Change::Suspect)
      continue;
    comparison->candidate.failures = {
        hang && after.verdict == Verdict::Hang
            ? *hang
            : blame(candidate, input, after).back().signature};
    if (after.verdict == Verdict::Hang)
      hang = comparison->candidate.failures.back();
  }
}

static std::vector<SourcedCase> makeCases(Differ &differ,
                                          ArrayRef<uint64_t> numbers) {
  const GateOptions &options = differ.options;
  if (numbers.front() < options.stored.size())
    return options.getAll(numbers);
  auto draws = llvm::map_to_vector<0>(numbers, [&](uint64_t number) {
    return Draw{number - options.stored.size()};
  });
  return options.campaign.aim.makeCases(differ.candidate,
                                        options.campaign.source, draws);
}

std::vector<Comparison> CompareBatch::serve(Differ &differ) const {
  auto &[options, baseline, candidate] = differ;
  bool isStored = numbers.front() < options.stored.size();
  std::vector<SourcedCase> cases = makeCases(differ, numbers);
  double limit = options.campaign.check.timeout;
  baseline.timeout = candidate.timeout =
      isStored ? limit : std::min(limit, kQuickTimeout);
  baseline.effort = candidate.effort =
      isStored ? Effort::Full : Effort::Sampled;
  std::vector<Case> inputs = getInputs(cases), wanted;
  std::vector<Product> olds = baseline.compileAll(inputs),
                       news = candidate.compileAll(inputs);

  std::vector<Comparison> comparisons;
  comparisons.reserve(cases.size());
  SmallVector<Comparison *> judged;
  for (auto [number, subject, before, after] :
       llvm::zip_equal(numbers, cases, olds, news)) {
    if (!before.wasRun || !after.wasRun)
      continue;
    Comparison &comparison = comparisons.emplace_back();
    comparison.candidate = CaseRecord::of(int64_t(number), subject);
    if (!comparison.candidate.discarded.empty())
      continue;
    comparison.isChanged = before.digest != after.digest;
    if (!isStored && !comparison.isChanged && !after.digest.empty()) {
      comparison.transformsAlike = after.isTransformed;
      continue;
    }
    wanted.push_back(subject.input);
    judged.push_back(&comparison);
  }
  judgeBoth(differ, wanted, judged, isStored);
  return comparisons;
}

/// Sets `first` to what the candidate gives on an ordinary heap.
static bool confirmRegression(Differ &differ, const Case &input,
                              Outcome &first) {
  differ.baseline.timeout = differ.candidate.timeout =
      differ.options.campaign.check.timeout;
  return isRegression(
      [&](bool poisons) { return runAfresh(differ.baseline, input, poisons); },
      [&](bool poisons) {
        Outcome outcome = runAfresh(differ.candidate, input, poisons);
        if (!poisons)
          first = outcome;
        return outcome;
      });
}

std::optional<Finding> ExamineSuspect::serve(Differ &differ) const {
  auto &[options, baseline, candidate] = differ;
  baseline.effort = candidate.effort = Effort::Full;
  SourcedCase subject = makeCases(differ, number).front();
  const Case &input = subject.input;
  Outcome first;
  if (!confirmRegression(differ, input, first))
    return std::nullopt;
  bool hangs = first.verdict == Verdict::Hang;
  TriageOptions triaging{
      .budget = getDefaultBudget(*candidate.getOptions().target),
      .origin = subject.origin ? &*subject.origin : nullptr,
      .mustHold =
          [&](const Case &smaller) {
            baseline.timeout = std::min(baseline.timeout, kQuickTimeout);
            Outcome outcome = baseline.probe(smaller);
            return outcome.lacksStep || getExitCode(outcome.verdict) == ExitOk;
          },
      .seconds = options.campaign.getSecondsToReduce(),
      .isSmall = subject.isDerived()};
  // What fails only where freed memory is overwritten is reduced there.
  llvm::SaveAndRestore heap(candidate.poisonFreedMemory,
                            !isFailure(first.verdict));
  Triaged result = triage(candidate, input, triaging);
  // Triage has just waited for the reduced case to hang.
  if (!result.finding ||
      (!(hangs && result.finding->outcome.verdict == Verdict::Hang) &&
       !confirmRegression(differ, result.reduced, first))) {
    triaging.budget = 0;
    result = triage(candidate, input, triaging);
  }
  if (std::optional<Finding> &finding = result.finding) {
    finding->isFlaky |= candidate.poisonFreedMemory;
    finding->family = subject.getFamily();
    finding->caseIndex = int64_t(
        number - (number < options.stored.size() ? 0 : options.stored.size()));
    addBugReport(*finding);
  }
  return result.finding;
}
