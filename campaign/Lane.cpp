#include "campaign/Lane.h"

#include "campaign/triage/Blame.h"
#include "campaign/triage/Triage.h"
#include "compiler/Faults.h"
#include "core/Files.h"

using namespace forall;
namespace json = llvm::json;

namespace forall {
static json::Value toJSON(const CaseRecord &record) {
  return json::Object{{"index", record.index},
                      {"family", record.family},
                      {"features", record.features},
                      {"executed", record.executed},
                      {"verdict", record.verdict},
                      {"message", jsonText(record.message)},
                      {"injected", record.wasInjected},
                      {"failures", record.failures},
                      {"triage", record.triageSeconds},
                      {"skipped", jsonObject(record.skipped)}};
}

static bool fromJSON(const json::Value &value, CaseRecord &record,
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
         fields.map("triage", record.triageSeconds);
}
} // namespace forall

Lane::Lane(mlir::MLIRContext &context, const CampaignOptions &options)
    : process([this](StringRef request) {
        return toJsonLine(
            serve(*llvm::cantFail(json::parse(request)).getAsObject()));
      }),
      options(options), checker(context, options.check) {}

void Lane::startChecks(ArrayRef<int64_t> indices) {
  process.send(toJsonLine(json::Object{{"indices", json::Array(indices)}}));
}

void Lane::startTriage(int64_t index, unsigned budget) {
  process.send(toJsonLine(
      json::Object{{"indices", json::Array{index}}, {"budget", budget}}));
}

json::Value Lane::serve(const json::Object &request) {
  json::Object answer;
  std::vector<CaseRecord> records;
  std::optional<int64_t> budget = request.getInteger("budget");
  std::vector<Generated> cases;
  std::vector<Case> inputs;
  for (const json::Value &item : *request.getArray("indices")) {
    int64_t index = *item.getAsInteger();
    const Generated &made = cases.emplace_back(
        generate(options.families, options.seed, index, options.fault));
    inputs.push_back({"case.mlir", made.text});
    records.emplace_back(index, made.family->name.str(), made.features);
  }
  checker.timeout = budget ? options.check.timeout
                           : std::min(options.check.timeout, kQuickTimeout);
  std::vector<Outcome> outcomes =
      budget ? std::vector<Outcome>(inputs.size()) : checker.probeAll(inputs);
  for (auto [made, input, outcome, record] :
       llvm::zip_equal(cases, inputs, outcomes, records)) {
    Clock::time_point start = Clock::now();
    if (budget) {
      Triaged result =
          triage(checker, input,
                 {unsigned(*budget), &made, options.fault, &options.known});
      outcome = result.outcome;
      if (result.finding) {
        answer["finding"] = *result.finding;
        json::Object files;
        for (auto &[name, text] : result.finding->files)
          files[name] = jsonText(text);
        answer["files"] = std::move(files);
      }
    } else if (isFailure(outcome.verdict)) {
      for (const Failure &failure :
           blame(checker, input, outcome, [&](const Signature &signature) {
             return options.known.find(signature);
           }))
        record.failures.push_back(failure.signature);
    }
    record.triageSeconds = secondsSince(start);
    record.verdict = outcome.verdict;
    record.executed = outcome.executed;
    record.skipped = outcome.skipped;
    if (getExitCode(outcome.verdict) == ExitTrouble && !outcome.isSkipped())
      record.message =
          outcome.message.text.empty() ? "?" : outcome.message.text;
    record.wasInjected = llvm::any_of(outcome.warnings, [](StringRef warning) {
      return warning.starts_with(kInjectedWarning);
    });
  }
  answer["records"] = records;
  return answer;
}

Expected<Lane::Result> Lane::receive() {
  ChildProcess::Reply reply = process.receive();
  if (reply.status != ChildProcess::Reply::Answered)
    return makeError(
        "a job ended with " + reply.text +
        (reply.frames.empty() ? "" : " in " + reply.frames.front()));
  Expected<json::Value> answer = json::parse(reply.text);
  if (!answer)
    return answer.takeError();
  Result result;
  json::Path::Root root;
  json::ObjectMapper fields(*answer, root);
  if (!fields.map("records", result.records) ||
      !fields.map("finding", result.finding) ||
      (result.finding && !fields.map("files", result.finding->files)))
    return root.getError();
  return result;
}
