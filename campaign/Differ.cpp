#include "campaign/Differ.h"

#include "report/BugReport.h"
#include "report/Terminal.h"
#include "triage/Confirm.h"
#include "triage/Triage.h"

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
      candidate(context, getSide(options, /*isBaseline=*/false)) {}

namespace {
/// A case on its way through a batch.
struct Pair {
  const Case *input;
  Comparison *comparison;
  Side before, after;
  /// Whether the candidate makes something else of it from run to run.
  bool varies = false;
};
} // namespace

/// Runs both sides again where the change may come from the heap or from an
/// earlier case: a fix of a crash, a new error, and the first loss of a batch.
static Change classifyWithCare(Differ &differ, Pair &pair,
                               const Settings &settings, bool &hasSeenLoss) {
  auto &[input, comparison, before, after, varies] = pair;
  constexpr unsigned kRunsIfItVaries = 12;
  if (varies && !after.outcome.isFailure())
    after.outcome =
        confirm(
            [&] { return differ.candidate.probeAfresh(*pair.input, settings); },
            kRunsIfItVaries)
            .outcome;
  Change change = classifyChange(before, after);
  bool isFixedCrash = change == Change::Fix && before.outcome.is<Broke>();
  if (change == Change::NewError) {
    differ.candidate.restart();
    after.product =
        differ.candidate
            .compileAll(*input, settings.with(&Settings::usesTool, true))
            .front();
  } else if (!isFixedCrash && (change != Change::Lost || hasSeenLoss)) {
    return change;
  }
  before.outcome = differ.baseline.probeAfresh(*input, settings);
  after.outcome = differ.candidate.probeAfresh(
      *input, settings.with(&Settings::poisonsFreedMemory, isFixedCrash));
  change = classifyChange(before, after);
  hasSeenLoss |= !isFixedCrash && change == Change::Lost;
  return change;
}

/// Runs both sides, and completes the comparison of each pair.
static void judgeBoth(Differ &differ, llvm::MutableArrayRef<Pair> pairs,
                      const Settings &settings, bool isStored) {
  auto &[options, baseline, candidate] = differ;
  std::vector<Case> inputs, suspects;
  for (const Pair &pair : pairs)
    inputs.push_back(*pair.input);
  bool hasSeenLoss = false;
  for (auto [pair, old, now] :
       llvm::zip_equal(pairs, baseline.probeAll(inputs, settings),
                       candidate.probeAll(inputs, settings))) {
    const Outcome &before = pair.before.outcome = std::move(old);
    Outcome &after = pair.after.outcome = std::move(now);
    Comparison &comparison = *pair.comparison;
    Change &change = comparison.change =
        classifyWithCare(differ, pair, settings, hasSeenLoss);
    // The candidate may fail on more inputs than the baseline does, or take
    // more for granted.
    bool assumesMore = before.isOk() && !after.as<Passed>().needs.empty();
    if ((assumesMore ||
         (change == Change::Common && before.is<Miscompiled>())) &&
        comparison.isChanged)
      if (Outcome own = candidate.probe(
              *pair.input, settings.with(&Settings::excusesPeer, true));
          (comparison.excusesBaseline = own.is<Miscompiled>())) {
        after = std::move(own);
        change = Change::Suspect;
      }
    if (isStored && change == Change::NotCompared)
      change = Change::Unjudged;

    comparison.baseline = before.getVerdict();
    comparison.isChanged |= before.getVerdict() != after.getVerdict() ||
                            before.modelDigest != after.modelDigest;
    comparison.wasMiscompiled = after.is<Miscompiled>();
    comparison.isTested =
        change != Change::NotCompared && change != Change::Unjudged &&
        (after.is<NotJudged>() ? pair.after.product.status == Product::Changed
                               : !after.is<Declined>());
    CaseRecord &record = comparison.candidate;
    record.setOutcome(after);
    record.message.clear();
    if (!record.discarded.empty()) {
      change = Change::None;
      continue;
    }
    if (change != Change::None) {
      record.input = *pair.input;
      bool isOfBaseline = change == Change::Fix ||
                          (before.is<NotJudged>() && !before.lacksStep() &&
                           !after.is<NotJudged>());
      comparison.detail = (isOfBaseline ? before : after).message.text;
    }
    // A stored case may be meant to be bad input, but a generated one never is.
    for (const Outcome *outcome :
         std::initializer_list<const Outcome *>{&before, &after})
      if (isStored || record.isDerived ? outcome->is(Reason::Error)
                                       : outcome->isTrouble())
        record.message = (isStored ? pair.input->getLabel() + ": " : "") +
                         summarize(*outcome) + ": " + outcome->message.text;
    if (change == Change::Suspect && after.getVerdict() != Verdict::Hang)
      suspects.push_back(*pair.input);
  }

  candidate.prefetch(suspects, settings, Prefetch::EachStep);
  // To blame a hang takes as long again, so one stands for all of its batch.
  std::optional<Signature> hang;
  for (auto &[input, comparison, before, after, varies] : pairs) {
    if (comparison->change != Change::Suspect)
      continue;
    bool hangs = after.outcome.getVerdict() == Verdict::Hang;
    comparison->candidate.failures = {
        hang && hangs ? *hang
                      : blame(candidate, *input, after.outcome,
                              settings.with(&Settings::excusesPeer,
                                            comparison->excusesBaseline))
                            .back()
                            .signature};
    if (hangs)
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

/// A stored case has no other like it, so it is compiled several times.
static void findVarying(Sandbox &candidate, llvm::MutableArrayRef<Pair> pairs,
                        const Settings &settings) {
  constexpr int kRepeats = 3;
  auto compiled = llvm::make_filter_range(pairs, [](const Pair &pair) {
    return !pair.after.product.digest.empty();
  });
  std::vector<Case> inputs;
  for (const Pair &pair : compiled)
    inputs.push_back(*pair.input);
  for (int round = 0; round < kRepeats; ++round) {
    candidate.restart();
    for (auto [pair, again] :
         llvm::zip(compiled, candidate.compileAll(inputs, settings)))
      pair.varies |= !again.isSameAs(pair.after.product);
  }
  for (Pair &pair : pairs)
    if (pair.varies) {
      pair.comparison->isChanged = true;
      pair.after.product.digest += "?";
    }
}

/// Notes which passes have acted, for each case that is a test of the user's,
/// or of a changed pass.  A pass that acts only in the baseline counts too.
static void addActivePasses(Differ &differ, ArrayRef<Pair> pairs,
                            const Settings &settings) {
  const GateOptions &options = differ.options;
  for (Sandbox *side : {&differ.candidate, &differ.baseline}) {
    std::vector<Case> inputs;
    SmallVector<CaseRecord *> records;
    for (const Pair &pair : pairs) {
      const Case &input = *pair.input;
      CaseRecord &record = pair.comparison->candidate;
      bool isWanted =
          options.patch.passes.empty()
              ? !input.pipeline.empty() &&
                    (record.isDerived ||
                     uint64_t(record.index) < options.stored.size())
              : llvm::any_of(options.patch.passes, [&](StringRef pass) {
                  return StringRef(input.pipeline.empty() ? input.text
                                                          : input.pipeline)
                      .contains(pass);
                });
      if (!isWanted || input.driver != Driver::Opt ||
          pair.after.product.status == Product::NotTaken ||
          (side == &differ.baseline &&
           pair.before.product.isSameAs(pair.after.product)))
        continue;
      if (std::vector<PipelinePass> passes = splitPipeline(input.pipeline);
          passes.size() == 1) {
        record.passes[passes.front().name] |=
            (side == &differ.baseline ? pair.before : pair.after)
                    .product.status != Product::Unchanged &&
            (side == &differ.candidate ||
             pair.before.product.status == Product::Changed);
        continue;
      }
      inputs.push_back(input);
      records.push_back(&record);
    }
    for (auto [record, passes] :
         llvm::zip_equal(records, side->findActivePasses(inputs, settings)))
      for (const auto &[name, isActive] : passes)
        record->passes[name] |= isActive;
  }
}

std::vector<Comparison> CompareBatch::serve(Differ &differ) const {
  auto &[options, baseline, candidate] = differ;
  bool isStored = numbers.front() < options.stored.size();
  std::vector<SourcedCase> cases = makeCases(differ, numbers);
  Settings settings{.timeout = isStored ? INFINITY : kQuickTimeout,
                    .compilesUndefined = isStored,
                    .compilesUnsupported = isStored},
      compiling = settings.with(&Settings::effort,
                                isStored ? Effort::Full : Effort::Sampled);
  std::vector<Case> inputs = getInputs(cases);

  std::vector<Comparison> comparisons;
  comparisons.reserve(cases.size());
  std::vector<Pair> all, pairs;
  for (auto [number, subject, before, after] :
       llvm::zip_equal(numbers, cases, baseline.compileAll(inputs, compiling),
                       candidate.compileAll(inputs, compiling))) {
    if (before.status == Product::NotRun || after.status == Product::NotRun)
      continue;
    Comparison &comparison = comparisons.emplace_back();
    comparison.candidate = CaseRecord::of(int64_t(number), subject);
    if (!comparison.candidate.discarded.empty())
      continue;
    comparison.isChanged = before.digest != after.digest;
    comparison.wasJudged = isStored || !before.isSameAs(after);
    comparison.isTested = after.status == Product::Changed;
    all.push_back(
        {&subject.input, &comparison, {.product = before}, {.product = after}});
    if (comparison.wasJudged)
      pairs.push_back(all.back());
  }
  addActivePasses(differ, all, compiling);
  if (isStored)
    findVarying(candidate, pairs, settings);
  judgeBoth(differ, pairs, settings, isStored);
  return comparisons;
}

ExamineSuspect::Reply ExamineSuspect::serve(Differ &differ) const {
  auto &[options, baseline, candidate] = differ;
  SourcedCase subject = makeCases(differ, number).front();
  Settings plain{.compilesUndefined = number < options.stored.size()},
      own = plain.with(&Settings::excusesPeer, excusesBaseline);
  // Of a new crash, it does not matter what the baseline's output does.
  auto rateBaseline = [&](const Outcome &outcome) {
    if (outcome.is<Broke>() || outcome.is(Reason::RejectedInput) ||
        outcome.is(Reason::Error) ||
        !(isBroken || excusesBaseline || outcome.lacksStep()))
      return getExitCode(outcome.getVerdict());
    return ExitOk;
  };
  bool failsOnOrdinaryHeap = false, hangs = false;
  auto confirmOn = [&](const Case &input) {
    return confirmRegression(
        [&](bool poisons) {
          return rateBaseline(differ.baseline.probeAfresh(
              input, plain.with(&Settings::poisonsFreedMemory, poisons)));
        },
        [&](bool poisons) {
          Outcome outcome = differ.candidate.probeAfresh(
              input, own.with(&Settings::poisonsFreedMemory, poisons));
          failsOnOrdinaryHeap |= !poisons && outcome.isFailureOrSuspect();
          hangs = outcome.getVerdict() == Verdict::Hang;
          return outcome;
        },
        wasMiscompiled);
  };
  if (Certainty certainty = confirmOn(subject.input);
      certainty != Certainty::Confirmed)
    return {.isDoubtful = certainty == Certainty::Doubtful};

  // What fails only where freed memory is overwritten is reduced there.
  TriageOptions triaging{
      .budget = getDefaultBudget(*candidate.getOptions().target),
      .origin = subject.origin ? &*subject.origin : nullptr,
      .mustHold =
          [&](const Case &smaller) {
            return rateBaseline(differ.baseline.probe(
                       smaller, plain.with(&Settings::timeout,
                                           kQuickTimeout))) == ExitOk;
          },
      .seconds = options.campaign.getSecondsToReduce(),
      .isSmall = subject.isDerived(),
      .wasMiscompiled = wasMiscompiled,
      .settings =
          own.with(&Settings::poisonsFreedMemory, !failsOnOrdinaryHeap)};
  Triaged result = triage(candidate, subject.input, triaging);
  // Triage has just waited for the reduced case to hang.
  if (!result.finding ||
      (!(hangs && result.finding->outcome.getVerdict() == Verdict::Hang) &&
       confirmOn(result.reduced) != Certainty::Confirmed)) {
    triaging.budget = 0;
    result = triage(candidate, subject.input, triaging);
  }
  if (std::optional<Finding> &finding = result.finding) {
    finding->isFlaky |= triaging.settings.poisonsFreedMemory;
    finding->family = subject.getFamily();
    finding->caseIndex = int64_t(
        number - (number < options.stored.size() ? 0 : options.stored.size()));
    addBugReport(*finding, *candidate.getOptions().target);
  }
  return {result.finding, /*isDoubtful=*/!result.finding};
}
