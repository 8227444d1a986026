// A gate first spends its budget on comparing cases. Then it examines those in
// which only the candidate failed, one for each signature.

#include "campaign/Gate.h"

#include "compiler/Registration.h"
#include "core/Files.h"
#include "core/Pool.h"
#include "report/GateReport.h"
#include "report/Progress.h"

using namespace forall;
namespace json = llvm::json;

constexpr int64_t kBatchSize = 64;
/// Suspects of one signature that are examined before it is taken as unstable.
constexpr int kMostTries = 3;
/// Once there is a regression, the rest get this long, or as long as comparing
/// took if that is longer.
constexpr double kLeastExamineSeconds = 30;

Case GateOptions::getCase(int64_t number,
                          std::optional<Generated> &origin) const {
  if (size_t(number) < corpus.size())
    return corpus[number];
  origin = campaign.source.generate(number - corpus.size());
  return {"case.mlir", origin->text};
}

namespace {
class Gate {
public:
  explicit Gate(const GateOptions &options)
      : result(options), options(options), differ(*context, options) {}
  Error compareAll();
  Error examineAll();

  GateResult result;
  Progress progress;
  Clock::time_point start = Clock::now();

private:
  struct Suspects {
    Signature failure;
    std::vector<int64_t> numbers;
    /// How many of them have been examined in vain.
    size_t tries = 0;
  };
  Error add(const Comparison &comparison);
  Error examine(ArrayRef<Suspects *> wave);

  const GateOptions &options;
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Differ differ;
  std::vector<Suspects> suspects;
};
} // namespace

Error Gate::add(const Comparison &comparison) {
  const CaseRecord &record = comparison.candidate;
  Change change = comparison.change;
  result.counts.add(record);
  result.tested +=
      change != Change::NotCompared && record.verdict != Verdict::Declined;
  if (!record.message.empty() && result.counts.troubles <= kMostTries)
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
    same->numbers.push_back(record.index);
    return Error::success();
  }

  bool isStored = size_t(record.index) < options.corpus.size();
  std::string name =
      isStored ? options.corpus[record.index].getLabel() : record.family;
  for (GateResult::Group &group : result.groups)
    if (std::tie(group.change, group.name, group.baseline, group.candidate) ==
        std::tie(change, name, comparison.baseline, record.verdict)) {
      ++group.cases;
      return Error::success();
    }
  std::string example =
      isStored
          ? name
          : strfmt("{0}/examples/{1}-{2}-to-{3}.mlir", options.campaign.out,
                   name, getName(comparison.baseline), getName(record.verdict));
  result.groups.push_back({change, name, comparison.baseline, record.verdict,
                           example, comparison.detail, 1});
  std::optional<Generated> origin;
  return isStored
             ? Error::success()
             : writeFile(example, options.getCase(record.index, origin).text);
}

Error Gate::compareAll() {
  const CampaignOptions &campaign = options.campaign;
  int64_t numStored = int64_t(options.corpus.size());
  int64_t end =
      numStored + int64_t(std::min<uint64_t>(campaign.cases, INT64_MAX / 2));
  int64_t storedBatches = llvm::divideCeilSigned(numStored, kBatchSize);
  return runInOrder(
      storedBatches + llvm::divideCeilSigned(end - numStored, kBatchSize),
      campaign.jobs,
      [&](int64_t batch) -> json::Value {
        bool isStored = batch < storedBatches;
        int64_t first = isStored
                            ? batch * kBatchSize
                            : numStored + (batch - storedBatches) * kBatchSize;
        return differ.compare(
            first, std::min(first + kBatchSize, isStored ? numStored : end));
      },
      [&](const json::Value &answer) -> Error {
        std::vector<Comparison> comparisons;
        json::Path::Root root;
        if (!fromJSON(answer, comparisons, root))
          return root.getError();
        for (const Comparison &comparison : comparisons)
          if (Error error = add(comparison))
            return error;
        progress.update([&] {
          return strfmt("{0:f0} s: {1} cases, {2} kinds of suspect",
                        secondsSince(start), result.counts.total.cases,
                        suspects.size());
        });
        return Error::success();
      },
      [&](int64_t batch) {
        return batch > storedBatches && secondsSince(start) >= campaign.seconds;
      });
}

Error Gate::examine(ArrayRef<Suspects *> wave) {
  size_t next = 0;
  return runInOrder(
      wave.size(), options.campaign.jobs,
      [&](size_t i) -> json::Value {
        std::optional<Finding> finding =
            differ.examine(wave[i]->numbers[wave[i]->tries]);
        return finding ? finding->pack() : nullptr;
      },
      [&](const json::Value &answer) -> Error {
        Suspects &own = *wave[next++];
        if (answer.getAsNull()) {
          ++own.tries;
          return Error::success();
        }
        Expected<Finding> finding = Finding::unpack(answer);
        if (!finding)
          return finding.takeError();
        finding->hits = int64_t(own.numbers.size() - own.tries);
        finding->foundAfter = secondsSince(start);
        own.numbers.resize(own.tries);
        return result.regressions.add(
            std::move(*finding),
            [&](const Twine &news) { progress.say(news); });
      });
}

Error Gate::examineAll() {
  double deadline =
      secondsSince(start) + std::max(secondsSince(start), kLeastExamineSeconds);
  // Those with few traits come first, since their findings cover the most.
  std::ranges::sort(suspects, {}, [](const Suspects &own) {
    return std::pair(own.failure.traits.size(), own.numbers.front());
  });
  auto isOpen = [](const Suspects &own) {
    return own.tries < std::min<size_t>(own.numbers.size(), kMostTries);
  };
  while (true) {
    // A wave takes suspects that are unlike each other and all that came
    // before.
    SmallVector<Suspects *> wave;
    for (bool wantsNovelty : {true, false})
      for (Suspects &own : suspects) {
        if (isOpen(own) &&
            result.regressions.addHit(own.failure,
                                      int64_t(own.numbers.size() - own.tries)))
          own.numbers.resize(own.tries);
        auto isLike = [&](const Signature &other) {
          return other.step == own.failure.step &&
                 other.widen().verdicts == own.failure.widen().verdicts;
        };
        bool isNovel = llvm::none_of(wave,
                                     [&](Suspects *other) {
                                       return isLike(other->failure);
                                     }) &&
                       llvm::none_of(result.regressions.get(),
                                     [&](const Finding &finding) {
                                       return isLike(finding.getFailure());
                                     });
        if (isOpen(own) && wave.size() < options.campaign.jobs &&
            !llvm::is_contained(wave, &own) && (isNovel || !wantsNovelty))
          wave.push_back(&own);
      }
    if (wave.empty() ||
        (!result.regressions.get().empty() && secondsSince(start) > deadline))
      break;
    progress.update([&] {
      return strfmt("{0:f0} s: examining {1} kinds of suspect",
                    secondsSince(start), llvm::count_if(suspects, isOpen));
    });
    if (Error error = examine(wave))
      return error;
  }
  for (const Suspects &own : suspects)
    (isOpen(own) ? result.unexamined : result.unstable) +=
        int64_t(own.numbers.size());
  return result.regressions.update();
}

Expected<ExitCode> forall::runGate(const GateOptions &options) {
  const std::string &out = options.campaign.out;
  Gate gate(options);
  // Fail now if the folder cannot be written, and leave no older verdict in it.
  if (Error error = claimFolder(out))
    return error;
  if (auto stored =
          llvm::expectedToOptional(Summary::load(out + "/summary.json"));
      stored && (!stored->campaign.empty() || !stored->parts.empty()))
    return makeError(out + " holds a fuzzing run, whose summary would be lost");
  for (const char *name : {"/summary.json", "/junit.xml"})
    (void)llvm::sys::fs::remove(out + name);
  Error error =
      writeFile(out + "/summary.md", "## Fusion gate: not finished\n");
  if (error || (error = gate.compareAll()) || (error = gate.examineAll()))
    return error;
  gate.progress.clear();
  GateResult &result = gate.result;
  result.seconds = secondsSince(gate.start);
  if ((error = writeJsonFile(out + "/summary.json", result.toJSON())) ||
      (error = writeFile(out + "/junit.xml", result.toJUnit())) ||
      (error = writeFile(out + "/summary.md", result.toMarkdown())))
    return error;
  llvm::outs() << (options.campaign.json ? toJsonLine(result.toJSON()) + "\n"
                                         : result.toText());
  return result.getExitCode();
}
