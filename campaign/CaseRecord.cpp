#include "campaign/CaseRecord.h"

#include "compiler/Faults.h"
#include "core/Files.h"

using namespace forall;
namespace json = llvm::json;

void CaseRecord::setOutcome(const Outcome &outcome) {
  verdict = outcome.verdict;
  executed = outcome.executed;
  skipped = outcome.skipped;
  if (outcome.isTrouble())
    message = outcome.message.text.empty() ? "?" : outcome.message.text;
  isRestructured =
      outcome.isRestructured || (isFailure(verdict) && executed.empty());
  wasInjected = llvm::any_of(outcome.warnings, [](StringRef warning) {
    return warning.starts_with(kInjectedWarning);
  });
}

json::Value forall::toJSON(const CaseRecord &record) {
  return json::Object{{"index", record.index},
                      {"family", record.family},
                      {"features", record.features},
                      {"executed", record.executed},
                      {"verdict", record.verdict},
                      {"message", jsonText(record.message)},
                      {"injected", record.wasInjected},
                      {"failures", record.failures},
                      {"triage", record.triageSeconds},
                      {"restructured", record.isRestructured},
                      {"skipped", jsonObject(record.skipped)}};
}

bool forall::fromJSON(const json::Value &value, CaseRecord &record,
                      json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("index", record.index) &&
         fields.map("family", record.family) &&
         fields.map("features", record.features) &&
         fields.map("executed", record.executed) &&
         fields.map("skipped", record.skipped) &&
         fields.map("verdict", record.verdict) &&
         fields.map("message", record.message) &&
         fields.map("injected", record.wasInjected) &&
         fields.map("failures", record.failures) &&
         fields.map("restructured", record.isRestructured) &&
         fields.map("triage", record.triageSeconds);
}
