#include "triage/Reducer.h"

#include "triage/Isolate.h"
#include "triage/Shrink.h"
#include "triage/Spelling.h"
#include "triage/TraitTable.h"

#include "llvm/Support/xxhash.h"

using namespace forall;

namespace {
struct NeedsContents {
  Case input;
  FORALL_FIELDS(input)

  bool serve(CaseRunner &runner) const {
    std::optional<Outcome> problem = runner.load(input);
    return problem && !problem->is(Reason::TooManyElements);
  }
};

struct CanRun {
  Case input;
  FORALL_FIELDS(input)

  bool serve(CaseRunner &runner) const { return !runner.load(input); }
};
} // namespace

Reducer::Reducer(Sandbox &sandbox, Settings settings, Case input,
                 Outcome outcome, Failure failure, IsKnown isKnown,
                 unsigned budget, bool keepsVerdict)
    : best(std::move(input)), outcome(std::move(outcome)),
      failure(std::move(failure)), sandbox(sandbox), settings(settings),
      isKnown(isKnown), budget(budget), keepsVerdict(keepsVerdict) {}

Settings Reducer::getSettingsToRepeat() const {
  Settings own = settings.toRepeat(outcome);
  own.effort = std::min(own.effort, mostEffort);
  return own;
}

bool Reducer::keep(Case candidate) {
  // Each candidate that still hangs takes the whole time limit.
  constexpr double kHangSeconds = 15;
  if (secondsSince(start) >
      std::min(seconds,
               outcome.getVerdict() == Verdict::Hang ? kHangSeconds : seconds))
    budget = 0;
  if (budget == 0 || candidate == best ||
      !tried
           .insert(llvm::xxh3_64bits(candidate.text + candidate.pipeline +
                                     joined(candidate.flags)) >>
                   1)
           .second)
    return false;
  candidate.section = candidate.runLine = 0;
  candidate.line = 1;
  Settings trying = getSettingsToRepeat();
  trying.skipsSim =
      !outcome.isAfterLowering() && !failure.outcome.isAfterLowering();
  // A candidate that hangs is of no use, and need not be waited for.
  if (outcome.getVerdict() != Verdict::Hang)
    trying.timeout = kQuickTimeout;
  Outcome result = sandbox.probe(candidate, trying);
  // A whole compilation costs as much as many passes, unless it is rejected.
  constexpr unsigned kCompilationCost = 12;
  bool isWhole = candidate.driver == Driver::Compiler;
  budget -= std::min(budget, !isWhole ? 1
                             : result.getVerdict() == Verdict::BadInput
                                 ? 0
                                 : kCompilationCost);
  constexpr size_t kMostSpared = 64;
  if (result.isOk() && !isWhole) {
    spared.push_back(candidate);
    if (spared.size() > kMostSpared)
      spared.pop_front();
  }
  if (!result.isFailureOrSuspect() ||
      (keepsVerdict &&
       (result.getVerdict() != outcome.getVerdict() ||
        result.as<Miscompiled>().kind != outcome.as<Miscompiled>().kind)))
    return false;
  if (!llvm::all_of(result.warnings, [&](const std::string &warning) {
        return llvm::is_contained(outcome.warnings, warning);
      }))
    return false;
  Failure found = failure;
  // To find the pass of a model takes seconds. A crash or a diagnostic that is
  // the same shows the same bug.
  if (isWhole && result.is<Broke>())
    found.signature =
        Signature::of(failure.stepName, found.outcome = result, {});
  else
    found = blame(sandbox, candidate, result, trying,
                  [&](const Case &own, Failure &earlier) {
                    return failure.base && isKnown(own, earlier);
                  })
                .back();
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

void Reducer::shrinkChoices(const Generated &origin) {
  // Each choice that is tried would cost a compilation.
  if (origin.family->isSlow)
    return;
  // Leave most of the budget for the IR.
  unsigned reserve = budget * 2 / 3;
  std::vector<uint32_t> record = origin.choices;
  auto attempt = [&](std::vector<uint32_t> values) {
    if (budget <= reserve || values == record)
      return false;
    Generated made = generate(
        *origin.family, Choices::replay(std::move(values)), origin.options);
    // Choices that change nothing are worth lowering too.
    constexpr size_t kSlack = 64;
    Case candidate = made.toCase();
    if (made.text != best.text &&
        (made.text.size() > best.text.size() + kSlack || !keep(candidate)))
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

bool Reducer::dropFlags() {
  bool changed = false;
  for (size_t i = best.flags.size(); i-- > 0;) {
    std::vector<std::string> flags = best.flags;
    flags.erase(flags.begin() + ptrdiff_t(i));
    changed |= !StringRef(best.flags[i]).contains("-target") &&
               keepWith(&Case::flags, flags);
  }
  return changed;
}

bool Reducer::isolateStep() {
  // A script would take the place of the pass.
  if (best.driver != Driver::Opt || sandbox.getOptions().script)
    return false;
  std::optional<Case> last = dropEarlierSteps(sandbox, best, failure.step);
  bool changed = last && keep(*last);
  return llvm::any_of(writeAsPipeline(sandbox.getContext(), best),
                      [&](const Case &plain) { return keep(plain); }) ||
         changed;
}

bool Reducer::lowerNumbers() {
  // There are many ways to try, so one round leaves the most for the ops.
  unsigned reserve = budget * 2 / 3;
  double deadline = secondsSince(start) + (seconds / 3);
  // Other tiles might be ones that no tuner would choose.
  return !StringRef(best.text).contains("compilation_info") &&
         shrinkNumbers(best.text, [&](const std::string &text) {
           return budget > reserve && secondsSince(start) < deadline &&
                  (!(StringRef(text).contains("#iree") ||
                     StringRef(text).contains("#hal")) ||
                   keepsConventions(sandbox.getContext(), best.text, text)) &&
                  keepWith(&Case::text, text);
         });
}

bool Reducer::startRunning() {
  Case judged = best;
  judged.isOnlyCompiled = false;
  judged.assumesContents = true;
  // Its ARGS line may no longer fit.
  for (const std::string &text :
       {best.text, best.withoutDirectives({"ARGS"})}) {
    judged.text = text;
    if (sandbox
            .ask(CanRun{judged}, {.timeout = kQuickTimeout, .runsWhole = true})
            .value_or(false) &&
        keep(judged))
      return true;
  }
  return false;
}

void Reducer::prepare() {
  // Most candidates pass, and a full search of one that does is slow.
  if (getSettingsToRepeat().effort == Effort::Full &&
      best.driver == Driver::Opt &&
      sandbox.probe(best, settings.with(&Settings::effort, Effort::Brief))
              .getVerdict() == outcome.getVerdict())
    mostEffort = Effort::Brief;
  if (std::optional<Case> own =
          best.driver == Driver::Opt && !best.isPrinted &&
                  sandbox.getOptions().target->capabilities.readsText &&
                  !sandbox.getOptions().script &&
                  rewriteCase(sandbox.getContext(), best.text,
                              [](mlir::ModuleOp) {})
                      .empty()
              ? translateCase(sandbox, best)
              : std::nullopt)
    keep(*own);
  if (best.isOnlyCompiled && !startRunning()) {
    lowerNumbers();
    startRunning();
  }
  if (best.isOnlyCompiled)
    return;
  // A case that is defined without such contents has to stay so.
  if (std::exchange(best.assumesContents, false))
    best.assumesContents = sandbox.ask(NeedsContents{best}).value_or(false);
  // An op that can no longer be run may have become ill-formed.
  settings.compilesUnsupported = !sandbox.ask(CanRun{best}).value_or(false);
}

void Reducer::shrinkCase() {
  bool wasAllowed = budget > 0;
  prepare();
  auto dropPasses = [&] {
    return dropFlags() ||
           shrinkPipeline(best.pipeline, [&](const std::string &pipeline) {
             return keepWith(&Case::pipeline, pipeline);
           });
  };
  dropPasses();
  auto tryText = [&](const std::string &text) {
    return keepWith(&Case::text, text);
  };
  // Smaller sizes make every later candidate cheaper, but fewer ops leave fewer
  // sizes that have to agree.
  constexpr int64_t kLarge = 64;
  if (measure(sandbox.getContext(), best).largestDim > kLarge)
    lowerNumbers();
  auto shrink = [&] {
    for (bool changed = true; changed && budget;) {
      changed = shrinkStructure(sandbox.getContext(), best.text, tryText,
                                /*needsValues=*/!failure.outcome.is<Broke>());
      changed |= lowerNumbers();
      changed |= dropPasses();
    }
  };
  // The last touches are few, and worth going past the limits for.
  auto extendLimits = [&] {
    constexpr unsigned kNumTouches = 7;
    budget = std::max(budget, kNumTouches);
    start = Clock::now();
  };
  if (!wasAllowed)
    return;
  shrink();
  extendLimits();
  if (isolateStep())
    shrink();
  extendLimits();
  tidyCase(sandbox.getContext(), best.text, tryText);
}

std::vector<std::string> Reducer::findNeededTraits() {
  const std::vector<std::string> &traits = failure.signature.traits;
  if (best.driver != Driver::Opt || failure.isKnown)
    return traits;
  std::set<std::string> needed;
  auto learnFrom = [&](const Case &right) {
    std::vector<std::string> own = findStepTraits(sandbox, right,
                                                  failure.stepName, settings),
                             lost;
    std::ranges::set_difference(traits, own, std::back_inserter(lost));
    if (llvm::is_contained(own, kUnknownTraits))
      return;
    // An op takes its properties with it, which shows nothing about those.
    for (const std::string &name : lost)
      if (const Trait *trait = findTrait(name);
          !trait || trait->role == Trait::Subject ||
          llvm::none_of(lost, [](StringRef other) {
            const Trait *kind = findTrait(other);
            return !kind || kind->role == Trait::Subject;
          }))
        needed.insert(name);
  };
  for (const Case &right : llvm::reverse(spared))
    if (needed.size() < traits.size())
      learnFrom(right);
  // No size or step has been lowered to 1 so far.
  for (std::string &text : listWithOnes(best.text)) {
    Case unit = best;
    unit.text = std::move(text);
    if (needed.size() < traits.size() &&
        sandbox
            .probe(unit, getSettingsToRepeat().with(&Settings::timeout,
                                                    kQuickTimeout))
            .isOk())
      learnFrom(unit);
  }
  return {needed.begin(), needed.end()};
}
