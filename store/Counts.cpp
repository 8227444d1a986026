#include "store/Counts.h"

#include "core/Files.h"
#include "oracles/executors/Executors.h"

using namespace forall;
namespace json = llvm::json;

void Counts::add(const CaseRecord &record) {
  ++cases;
  ++verdicts[record.verdict];
  restructured += record.isRestructured;
  proved += record.isProved;
}

template <typename Map>
static void addEach(Map &sums, const Map &terms) {
  for (const auto &[key, term] : terms)
    sums[key] += term;
}

void Counts::add(const Counts &other) {
  cases += other.cases;
  restructured += other.restructured;
  proved += other.proved;
  addEach(verdicts, other.verdicts);
}

int64_t Counts::count(ExitCode code) const {
  int64_t sum = 0;
  for (auto [verdict, number] : verdicts)
    sum += getExitCode(verdict) == code ? number : 0;
  return sum;
}

int64_t Counts::getTransformed() const {
  auto passed = verdicts.find(Verdict::Pass);
  return count(ExitFailure) + (passed == verdicts.end() ? 0 : passed->second);
}

double Counts::getTransformedShare() const {
  return cases ? double(getTransformed()) / double(cases) : 0;
}

std::string Counts::describeProved() const {
  return strfmt("{0} of {1} passing cases were proved", proved,
                getTransformed() - count(ExitFailure));
}

void RunCounts::addPasses(const CaseRecord &record) {
  for (const auto &[name, isActive] : record.passes) {
    ++passes[name].cases;
    passes[name].changed += isActive;
  }
}

std::vector<std::string> RunCounts::describePasses() const {
  std::vector<std::string> lines;
  lines.reserve(passes.size());
  for (const auto &[name, own] : passes)
    lines.push_back(
        strfmt("{0} changed {1} of {2} cases", name, own.changed, own.cases));
  return lines;
}

void RunCounts::add(const CaseRecord &record) {
  mutants += record.family == kMutantFamily;
  addPasses(record);
  if (!record.discarded.empty()) {
    ++discarded[record.discarded];
    return;
  }
  total.add(record);
  families[record.family].add(record);
  for (const std::string &name : record.executed)
    ++executed[name];
  for (const auto &[name, reason] : record.skipped)
    ++skipped[name + ": " + reason];
  troubles += !record.message.empty();
  for (auto [i, name] : llvm::enumerate(record.features)) {
    features[name].add(record);
    std::map<std::string, int64_t> &row = featurePairs[name];
    for (const std::string &other : llvm::drop_begin(record.features, i + 1))
      ++row[other];
  }
  injected += record.wasInjected;
}

void RunCounts::add(const RunCounts &other) {
  total.add(other.total);
  for (const auto &[name, counts] : other.families)
    families[name].add(counts);
  for (const auto &[name, counts] : other.features)
    features[name].add(counts);
  for (const auto &[name, row] : other.featurePairs)
    addEach(featurePairs[name], row);
  addEach(executed, other.executed);
  addEach(skipped, other.skipped);
  troubles += other.troubles;
  injected += other.injected;
  mutants += other.mutants;
  addEach(discarded, other.discarded);
  for (const auto &[name, own] : other.passes) {
    passes[name].cases += own.cases;
    passes[name].changed += own.changed;
  }
}

std::string RunCounts::describeExecuted(StringRef gpu) const {
  SmallVector<std::string> ran;
  for (const auto &[name, count] : executed)
    ran.push_back(strfmt("{0} {1}", name, count));
  bool usedDevice = llvm::any_of(getAllExecutors(), [&](const auto &info) {
    return info.api && executed.contains(getName(info.executor).str());
  });
  return (ran.empty() ? "nothing" : joined(ran)) +
         (usedDevice    ? "; on " + gpu.str()
          : gpu.empty() ? "; no GPU was used"
                        : "; no case ran on " + gpu.str());
}

std::optional<std::string>
RunCounts::findDeviceShortfall(StringRef sampled) const {
  for (const ExecutorInfo &info : getAllExecutors()) {
    std::string name = getName(info.executor).str();
    if (!info.emit || name == sampled)
      continue;
    std::map<Reason, int64_t> reasons;
    for (const auto &[key, count] : skipped)
      if (StringRef reason = key; reason.consume_front(name + ": "))
        reasons[parseName<Reason>(reason).value_or(Reason::Unsupported)] +=
            count;
    if (std::optional<std::string> shortfall = device::findShortfall(
            executed.contains(name) ? executed.at(name) : 0, reasons))
      return "next to nothing was tested under " + name + ": " + *shortfall;
  }
  return std::nullopt;
}

json::Value forall::toJSON(const Counts &counts) {
  json::Object verdicts;
  for (int verdict = 0; verdict <= int(Verdict::Last); ++verdict)
    verdicts[getName(Verdict(verdict))] = 0;
  for (auto [verdict, number] : counts.verdicts)
    verdicts[getName(verdict)] = number;
  return json::Object{{"cases", counts.cases},
                      {"transformed", counts.getTransformed()},
                      {"restructured", counts.restructured},
                      {"proved", counts.proved},
                      {"transformed_share", counts.getTransformedShare()},
                      {"verdicts", std::move(verdicts)}};
}

/// Any real count is far below this, and sums of such counts do not overflow.
static bool isCount(int64_t count) {
  return count >= 0 && count < int64_t(1) << 48;
}

bool forall::fromJSON(const json::Value &value, Counts &counts,
                      json::Path path) {
  json::ObjectMapper fields(value, path);
  std::map<std::string, int64_t> named;
  if (!fields || !fields.map("cases", counts.cases) ||
      !fields.mapOptional("restructured", counts.restructured) ||
      !fields.mapOptional("proved", counts.proved) ||
      !fields.map("verdicts", named))
    return false;
  for (const auto &[name, count] : named) {
    std::optional<Verdict> verdict = parseName<Verdict>(name);
    if (!verdict || !isCount(count) || !isCount(counts.cases)) {
      path.field("verdicts").report("expected counts by verdict");
      return false;
    }
    if (count)
      counts.verdicts[*verdict] = count;
  }
  return true;
}
