// A gate first spends its budget on comparing cases. Then it examines those in
// which only the candidate failed, one for each signature.

#include "campaign/Gate.h"

#include "campaign/Coverings.h"
#include "campaign/Differ.h"
#include "campaign/Scheduler.h"
#include "compiler/Registration.h"
#include "core/Console.h"
#include "report/JUnit.h"
#include "report/Markdown.h"
#include "report/Progress.h"
#include "report/RunText.h"
#include "store/FindingStore.h"
#include "triage/StockTools.h"

using namespace forall;

constexpr uint64_t kBatchSize = 64;
/// After so many of its cases in a row have come out alike on both sides, a
/// family gets only one in `kQuietInterval` of its cases, provided that another
/// differs.
constexpr int64_t kQuietCases = 150, kQuietInterval = 8;
/// Suspects of one signature that are examined before it is taken as unstable.
constexpr int kMostTries = 3;
/// Once there is a regression, the rest get this long, or as long as comparing
/// took if that is longer.
constexpr double kLeastExamineSeconds = 30;

namespace {
class Gate {
public:
  explicit Gate(const GateOptions &options)
      : result{options.campaign.describe(), options.baseline,
               options.campaign.check.target, options.failsOnLost,
               options.failsOnUnchanged},
        regressions(options.campaign.out), options(options),
        differ(*context, options), scheduler(options.campaign.jobs, differ) {
    // A gate is neither resumed nor merged.
    result.run.campaign.clear();
    llvm::append_range(result.changedPasses, options.patch.passes);
    result.otherSources = options.patch.otherSources;
    result.unreadable = options.unreadable;
  }
  Error compareAll();
  Error examineAll();

  GateResult result;
  FindingStore regressions;
  Progress progress;
  Clock::time_point start = Clock::now();

private:
  struct Suspects {
    Signature failure;
    std::vector<Comparison> cases;
    /// How many of them have been examined in vain.
    size_t tries = 0;
  };
  Error add(const Comparison &comparison);
  Error addToGroup(const Comparison &comparison);
  bool isWorthComparing(uint64_t number) const;
  Error examine(ArrayRef<Suspects *> wave);

  const GateOptions &options;
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Differ differ;
  Scheduler<Differ> scheduler;
  std::vector<Suspects> suspects;
  /// By family, how many of its latest cases came out alike.
  llvm::StringMap<int64_t> alike;
};
} // namespace

Error Gate::add(const Comparison &comparison) {
  const CaseRecord &record = comparison.candidate;
  Change change = comparison.change;
  if (!record.discarded.empty()) {
    result.run.counts.add(record);
    return Error::success();
  }
  result.changed += comparison.isChanged;
  alike[record.family] = comparison.isChanged ? 0 : alike[record.family] + 1;
  result.tested += comparison.isTested;
  if (!comparison.wasJudged) {
    result.run.counts.mutants += record.family == kMutantFamily;
    result.run.counts.addPasses(record);
    ++result.run.counts.total.cases;
    ++result.run.counts.families[record.family].cases;
    return Error::success();
  }
  result.run.counts.add(record);
  if (!record.message.empty() && result.run.counts.troubles <= kMostTries)
    progress.say(
        strfmt("error in case {0}: {1}", record.index, record.message));
  if (change == Change::None)
    return Error::success();
  if (change == Change::Suspect) {
    auto same = llvm::find_if(suspects, [&](const Suspects &others) {
      return others.failure == record.failures.back();
    });
    if (same == suspects.end())
      same = suspects.insert(same, {record.failures.back()});
    same->cases.push_back(comparison);
    return Error::success();
  }
  return addToGroup(comparison);
}

Error Gate::addToGroup(const Comparison &comparison) {
  const CaseRecord &record = comparison.candidate;
  Change change = comparison.change;

  bool isStored = uint64_t(record.index) < options.stored.size();
  std::string name =
      isStored ? options.get(record.index).input.getLabel() : record.family;
  for (GateResult::Group &group : result.groups)
    if (std::tie(group.change, group.name, group.baseline, group.candidate) ==
        std::tie(change, name, comparison.baseline, record.verdict)) {
      ++group.cases;
      return Error::success();
    }
  std::string example = name;
  if (!isStored)
    if (Error error = addFile(strfmt("{0}/examples/{1}-{2}-to-{3}.mlir",
                                     options.campaign.out, name,
                                     getName(comparison.baseline),
                                     getName(record.verdict)),
                              writeWithRunLine(record.input.value_or(Case()),
                                               options.campaign.check))
                          .moveInto(example))
      return error;
  result.groups.push_back({change, name, comparison.baseline, record.verdict,
                           example, comparison.detail, 1});
  return Error::success();
}

bool Gate::isWorthComparing(uint64_t number) const {
  // A given number of cases are the same in every run.
  if (number < options.stored.size() || options.campaign.cases != UINT64_MAX ||
      result.changed == 0 || number % kQuietInterval == 0 ||
      !options.campaign.aim.isPlain())
    return true;
  return alike.lookup(
             options.campaign.source.getFamily(number - options.stored.size())
                 .name) < kQuietCases;
}

Error Gate::compareAll() {
  uint64_t numStored = options.stored.size(), next = 0;
  const CampaignOptions &campaign = options.campaign;
  // Where time is short, these come first. A given number of cases are the same
  // in every run.
  std::vector<uint64_t> covering;
  if (campaign.cases == UINT64_MAX && campaign.aim.isPlain() &&
      !campaign.source.hasSlowFamily())
    covering = listCoveringCases(campaign.source);
  llvm::DenseSet<uint64_t> isCovering(covering.begin(), covering.end());
  ArrayRef<uint64_t> waiting = covering;
  bool hasGenerated = false;
  return scheduler.runInOrder<CompareBatch>(
      [&](size_t) -> std::optional<CompareBatch> {
        // All stored cases and one batch of others are run whatever the time.
        if (next == options.size() ||
            (hasGenerated && secondsSince(start) >= campaign.seconds))
          return std::nullopt;
        hasGenerated = next >= numStored;
        size_t size =
            campaign.source.hasSlowFamily() ? kSlowBatchSize : kBatchSize;
        CompareBatch batch;
        while (hasGenerated && !waiting.empty() && batch.numbers.size() < size)
          batch.numbers.push_back(numStored + waiting.consume_front());
        for (uint64_t end = hasGenerated ? options.size() : numStored;
             next < end && batch.numbers.size() < size; ++next)
          if (isWorthComparing(next) &&
              (!hasGenerated || !isCovering.contains(next - numStored)))
            batch.numbers.push_back(next);
        return batch;
      },
      [&](std::vector<Comparison> &comparisons) -> Error {
        for (const Comparison &comparison : comparisons)
          if (Error error = add(comparison))
            return error;
        progress.update([&] {
          return strfmt(
              "{0:f0} s: {1} cases, {2} changed, kinds of failure: {3}",
              secondsSince(start), result.run.counts.total.cases,
              result.changed, suspects.size());
        });
        return Error::success();
      });
}

Error Gate::examine(ArrayRef<Suspects *> wave) {
  size_t next = 0;
  return scheduler.runInOrder<ExamineSuspect>(
      [&](size_t i) -> std::optional<ExamineSuspect> {
        if (i == wave.size())
          return std::nullopt;
        const Comparison &own = wave[i]->cases[wave[i]->tries];
        return ExamineSuspect{uint64_t(own.candidate.index), own.wasMiscompiled,
                              own.excusesBaseline,
                              isFailure(own.candidate.verdict) &&
                                  !own.wasMiscompiled};
      },
      [&](ExamineSuspect::Reply &reply) -> Error {
        Suspects &own = *wave[next++];
        std::optional<Finding> &finding = reply.finding;
        if (reply.isDoubtful) {
          Comparison &comparison = own.cases[own.tries++];
          comparison.change = Change::Unjudged;
          comparison.detail.insert(
              0,
              "only the candidate fails, but fresh runs do not settle that: ");
          return addToGroup(comparison);
        }
        if (!finding) {
          ++own.tries;
          return Error::success();
        }
        finding->hits = int64_t(own.cases.size() - own.tries);
        finding->build = result.run.build;
        finding->foundAfterSeconds = secondsSince(start);
        own.cases.resize(own.tries);
        return regressions.add(std::move(*finding),
                               [&](const Twine &news) { progress.say(news); });
      });
}

Error Gate::examineAll() {
  double deadline =
      secondsSince(start) + std::max(secondsSince(start), kLeastExamineSeconds);
  // Those with few traits come first, since their findings cover the most.
  std::ranges::sort(suspects, {}, [](const Suspects &own) {
    return std::pair(own.failure.traits.size(),
                     own.cases.front().candidate.index);
  });
  auto isOpen = [](const Suspects &own) {
    return own.tries < std::min<size_t>(own.cases.size(), kMostTries);
  };
  while (true) {
    // A wave takes suspects that are unlike each other and all that came
    // before.
    SmallVector<Suspects *> wave;
    for (bool wantsNovelty : {true, false})
      for (Suspects &own : suspects) {
        if (isOpen(own) &&
            regressions.groups.addHit(own.failure,
                                      int64_t(own.cases.size() - own.tries)))
          own.cases.resize(own.tries);
        auto isLike = [&](const Signature &other) {
          return other.step == own.failure.step &&
                 other.widen().verdicts == own.failure.widen().verdicts;
        };
        bool isNovel =
            llvm::none_of(
                wave,
                [&](Suspects *other) { return isLike(other->failure); }) &&
            llvm::none_of(regressions.get(), [&](const Finding &finding) {
              return isLike(finding.getFailure());
            });
        if (isOpen(own) && wave.size() < options.campaign.jobs &&
            !llvm::is_contained(wave, &own) && (isNovel || !wantsNovelty))
          wave.push_back(&own);
      }
    if (wave.empty() || (getExitCode(regressions.get()) == ExitFailure &&
                         secondsSince(start) > deadline))
      break;
    progress.update([&] {
      return strfmt("{0:f0} s: examining failures; kinds left: {1}",
                    secondsSince(start), llvm::count_if(suspects, isOpen));
    });
    if (Error error = examine(wave))
      return error;
  }
  for (const Suspects &own : suspects)
    (isOpen(own) ? result.unexamined : result.run.unconfirmed) +=
        std::ranges::count(own.cases, Change::Suspect, &Comparison::change);
  for (const Finding &finding : regressions.get())
    (finding.outcome.isFailure() ? result.regressions : result.suspects)
        .push_back(finding);
  return regressions.save(result.run);
}

Expected<ExitCode> forall::runGate(const GateOptions &options) {
  const std::string &out = options.campaign.out;
  Gate gate(options);
  // Fail now if the folder cannot be written, and leave no older verdict in it.
  if (Error error = claimFolder(out))
    return error;
  if (llvm::sys::fs::exists(out + "/summary.json")) {
    Expected<Summary> stored = Summary::load(out + "/summary.json");
    if (!stored)
      return stored.takeError();
    if (!stored->campaign.empty() || !stored->parts.empty())
      return makeError(out +
                       " holds a fuzzing run, whose summary would be lost");
    if (Error error = putAside(out, *stored))
      return error;
  }
  (void)llvm::sys::fs::remove(out + "/summary.json");
  Error error =
      writeFile(out + "/summary.md", "## Fusion gate: not finished\n");
  if (error || (error = gate.compareAll()) || (error = gate.examineAll()))
    return error;
  gate.progress.clear();
  GateResult &result = gate.result;
  result.run.isFinished = true;
  result.run.tally = result.tally();
  result.run.seconds = secondsSince(gate.start);
  if ((error = writeJsonFile(out + "/summary.json", result.toJSON())) ||
      (error = writeFile(out + "/junit.xml", toJUnit(result))) ||
      (error = writeFile(out + "/summary.md", toMarkdown(result))) ||
      (error = writeFile(out + "/annotations.txt", toAnnotations(result))))
    return error;
  if (std::string comment = toComment(result);
      !comment.empty() && (error = writeFile(out + "/comment.md", comment)))
    return error;
  if (options.campaign.json)
    consoleOut() << toJsonLine(result.toJSON()) << "\n";
  else
    printGate(consoleOut(), result, out);
  return result.run.tally.code;
}
