#include "store/CaseRecord.h"

#include "compiler/Faults.h"
#include "core/Files.h"

using namespace forall;
namespace json = llvm::json;

void CaseRecord::setOutcome(const Outcome &outcome) {
  verdict = outcome.verdict;
  executed.clear();
  for (Executor executor : outcome.executed)
    executed.emplace_back(getName(executor));
  skipped = outcome.skipped;
  if (outcome.isTrouble())
    message = outcome.message.text.empty() ? "?" : outcome.message.text;
  isRestructured =
      outcome.isRestructured || (isFailure(verdict) && executed.empty());
  wasInjected = llvm::any_of(outcome.warnings, [](StringRef warning) {
    return warning.starts_with(kInjectedWarning);
  });
}

// Every case has a record, so it travels as a short array, with each list of
// names as one string.

static bool readNames(const json::Value &value,
                      std::vector<std::string> &names) {
  std::optional<StringRef> list = value.getAsString();
  if (list && !list->empty())
    for (StringRef name : llvm::split(*list, ','))
      names.emplace_back(name);
  return list.has_value();
}

json::Value forall::toJSON(const CaseRecord &record) {
  return json::Array{record.index,
                     record.family,
                     joined(record.features, ","),
                     joined(record.executed, ","),
                     record.verdict,
                     jsonText(record.message),
                     record.wasInjected,
                     record.failures,
                     record.triageSeconds,
                     record.isRestructured,
                     jsonObject(record.skipped)};
}

bool forall::fromJSON(const json::Value &value, CaseRecord &record,
                      json::Path path) {
  constexpr size_t kNumFields = 11;
  const json::Array *fields = value.getAsArray();
  if (!fields || fields->size() != kNumFields) {
    path.report("expected the record of a case");
    return false;
  }
  const json::Value *next = fields->data();
  auto read = [&](auto &...members) {
    return (fromJSON(*next++, members, path) && ...);
  };
  auto readList = [&](auto &names) { return readNames(*next++, names); };
  return read(record.index, record.family) && readList(record.features) &&
         readList(record.executed) &&
         read(record.verdict, record.message, record.wasInjected,
              record.failures, record.triageSeconds, record.isRestructured,
              record.skipped);
}
