#include "triage/Reducer.h"

#include "triage/Shrink.h"

#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace forall;

namespace {
struct NeedsContents {
  Case input;
  FORALL_FIELDS(input)

  bool serve(CaseRunner &runner) const {
    return runner.load(input).has_value();
  }
};
} // namespace

Reducer::Reducer(Sandbox &sandbox, Case input, Outcome outcome, Failure failure,
                 IsKnown isKnown, unsigned budget, bool keepsVerdict)
    : best(std::move(input)), outcome(std::move(outcome)),
      failure(std::move(failure)), sandbox(sandbox), isKnown(isKnown),
      budget(budget), keepsVerdict(keepsVerdict) {}

bool Reducer::keep(const std::string &text, const std::string &pipeline) {
  // Each candidate that still hangs takes the whole time limit.
  constexpr double kHangSeconds = 15;
  if (secondsSince(start) > std::min(seconds, outcome.verdict == Verdict::Hang
                                                  ? kHangSeconds
                                                  : seconds))
    budget = 0;
  if (budget == 0 || (text == best.text && pipeline == best.pipeline) ||
      !tried.insert(llvm::xxh3_64bits(text + pipeline) >> 1).second)
    return false;
  --budget;
  Case candidate{.name = best.name,
                 .text = text,
                 .pipeline = pipeline,
                 .flags = best.flags,
                 .isAsWritten = best.isAsWritten,
                 .assumesContents = best.assumesContents};
  bool needsSim =
      outcome.isAfterLowering() || failure.outcome.isAfterLowering();
  // A candidate that hangs is of no use, and need not be waited for.
  llvm::SaveAndRestore timeout(sandbox.timeout);
  if (outcome.verdict != Verdict::Hang)
    sandbox.timeout = std::min(sandbox.timeout, kQuickTimeout);
  Effort fullEffort = std::exchange(sandbox.effort, getEffortFor(outcome));
  Outcome result = sandbox.probe(candidate, {}, needsSim);
  sandbox.effort = fullEffort;
  if (keepsVerdict ? result.verdict != outcome.verdict
                   : !isFailure(result.verdict))
    return false;
  if (!llvm::all_of(result.warnings, [&](const std::string &warning) {
        return llvm::is_contained(outcome.warnings, warning);
      }))
    return false;
  Failure found =
      blame(sandbox, candidate, result, [&](const Case &own, Failure &earlier) {
        return failure.base && isKnown(own, earlier);
      }).back();
  if (!failure.base)
    found.isKnown = isKnown(candidate, found);
  // A new bug must not drift into a known one.
  if (found.isKnown && !failure.isKnown)
    return false;
  Signature pattern = failure.signature;
  pattern.traits = found.signature.traits;
  if (!pattern.matches(found.signature) ||
      !std::ranges::includes(failure.signature.traits,
                             found.signature.traits) ||
      (mustHold && !mustHold(candidate)))
    return false;
  best = std::move(candidate);
  outcome = std::move(result);
  failure = std::move(found);
  return true;
}

void Reducer::shrinkChoices(const Generated &origin, StringRef fault) {
  // Leave most of the budget for the IR.
  unsigned reserve = budget * 2 / 3;
  std::vector<uint32_t> record = origin.choices;
  auto attempt = [&](std::vector<uint32_t> values) {
    if (budget <= reserve || values == record)
      return false;
    Generated made =
        generate(*origin.family, Choices::replay(std::move(values)), fault);
    // Choices that change nothing are worth lowering too.
    constexpr size_t kSlack = 64;
    if (made.text != best.text &&
        (made.text.size() > best.text.size() + kSlack || !keep(made.text)))
      return false;
    record = std::move(made.choices);
    return true;
  };
  for (int round = 0; round < 2; ++round) {
    std::string before = best.text;
    for (size_t length : {8, 1})
      for (size_t i = 0; i + length <= record.size(); i += length) {
        std::vector<uint32_t> values = record;
        std::fill_n(values.begin() + ptrdiff_t(i), length, 0);
        if (attempt(values) || length > 1 || record[i] < 2)
          continue;
        values[i] = record[i] / 2;
        attempt(values);
      }
    if (best.text == before)
      return;
  }
}

void Reducer::shrinkCase() {
  // A case that is defined without such contents has to stay so.
  if (std::exchange(best.assumesContents, false))
    best.assumesContents = sandbox.ask(NeedsContents{best}).value_or(false);

  auto dropPasses = [&] {
    return shrinkPipeline(best.pipeline, [&](const std::string &pipeline) {
      return keep(best.text, pipeline);
    });
  };
  dropPasses();
  auto tryText = [&](const std::string &text) { return keep(text); };
  // Smaller sizes make every later candidate cheaper, but fewer ops leave fewer
  // sizes that have to agree.
  constexpr int64_t kLarge = 64;
  if (measure(sandbox.getContext(), best).largestDim > kLarge)
    shrinkNumbers(best.text, tryText);
  for (bool changed = true; changed && budget;) {
    changed = shrinkStructure(sandbox.getContext(), best.text, tryText);
    changed |= shrinkNumbers(best.text, tryText);
    changed |= dropPasses();
  }
}
