#include "campaign/Tally.h"

#include "core/Files.h"

using namespace forall;
namespace json = llvm::json;

void Counts::add(Verdict verdict) {
  ++cases;
  ++verdicts[verdict];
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

void Tally::add(const CaseRecord &record) {
  total.add(record.verdict);
  families[record.family].add(record.verdict);
  for (const std::string &name : record.executed)
    ++executed[name];
  for (const auto &[name, reason] : record.skipped)
    ++skipped[name + ": " + reason];
  troubles += !record.message.empty();
  for (auto [i, name] : llvm::enumerate(record.features)) {
    features[name].add(record.verdict);
    llvm::StringMap<int64_t> &row = pairs[name];
    for (const std::string &other : llvm::drop_begin(record.features, i + 1))
      ++row[other];
  }
  injected += record.wasInjected;
}

static json::Object describe(const Counts &counts) {
  json::Object verdicts;
  for (Verdict verdict : getAllVerdicts())
    verdicts[getName(verdict)] = 0;
  for (auto [verdict, number] : counts.verdicts)
    verdicts[getName(verdict)] = number;
  return json::Object{{"cases", counts.cases},
                      {"transformed", counts.getTransformed()},
                      {"transformed_share", counts.getTransformedShare()},
                      {"verdicts", std::move(verdicts)}};
}

json::Object Tally::toJSON() const {
  auto describeEach = [](const std::map<std::string, Counts> &all) {
    json::Object object;
    for (const auto &[name, counts] : all)
      object[name] = describe(counts);
    return object;
  };
  json::Object together;
  for (const auto &[name, row] : pairs) {
    json::Object others;
    for (const auto &entry : row)
      others[entry.getKey().str()] = entry.getValue();
    together[name] = std::move(others);
  }
  json::Object object = describe(total);
  object["executed"] = jsonObject(executed);
  object["skipped"] = jsonObject(skipped);
  object["families"] = describeEach(families);
  object["features"] = describeEach(features);
  object["feature_pairs"] = std::move(together);
  object["injected"] = injected;
  return object;
}
