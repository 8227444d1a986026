#include "campaign/Job.h"

#include "core/Files.h"
#include "report/Markdown.h"
#include "triage/Blame.h"
#include "triage/Triage.h"

using namespace forall;
namespace json = llvm::json;

JobProcess::JobProcess(mlir::MLIRContext &context,
                       const CampaignOptions &options)
    : process([this](StringRef request) {
        return toJsonLine(
            serve(*llvm::cantFail(json::parse(request)).getAsObject()));
      }),
      options(options), sandbox(context, options.check) {}

void JobProcess::startChecks(ArrayRef<int64_t> indices) {
  process.send(toJsonLine(json::Object{{"indices", json::Array(indices)}}));
}

void JobProcess::startTriage(int64_t index, unsigned budget) {
  process.send(toJsonLine(
      json::Object{{"indices", json::Array{index}}, {"budget", budget}}));
}

json::Value JobProcess::serve(const json::Object &request) {
  json::Object answer;
  std::vector<CaseRecord> records;
  std::optional<int64_t> budget = request.getInteger("budget");
  std::vector<Generated> cases;
  std::vector<Case> inputs;
  for (const json::Value &item : *request.getArray("indices")) {
    int64_t index = *item.getAsInteger();
    Generated &made = cases.emplace_back(options.source.generate(index));
    inputs.push_back({"case.mlir", made.text});
    records.emplace_back(index, made.family->name.str(),
                         std::move(made.features));
  }
  sandbox.timeout = budget ? options.check.timeout
                           : std::min(options.check.timeout, kQuickTimeout);
  std::vector<Outcome> outcomes =
      budget ? std::vector<Outcome>(inputs.size()) : sandbox.probeAll(inputs);
  Clock::time_point start = Clock::now();
  std::vector<Case> failing;
  for (auto [input, outcome] : llvm::zip_equal(inputs, outcomes))
    if (isFailure(outcome.verdict))
      failing.push_back(input);
  sandbox.prefetch(failing, /*forBlame=*/true);
  for (auto [made, input, outcome, record] :
       llvm::zip_equal(cases, inputs, outcomes, records)) {
    if (budget) {
      Triaged result = triage(
          sandbox, input,
          {unsigned(*budget), &made, options.source.fault, &options.known});
      outcome = result.outcome;
      if (result.finding) {
        addBugReport(*result.finding);
        answer["finding"] = result.finding->pack();
      }
    } else if (isFailure(outcome.verdict)) {
      for (const Failure &failure :
           blame(sandbox, input, outcome, [&](const Signature &signature) {
             return options.known.find(signature);
           }))
        record.failures.push_back(failure.signature);
    }
    record.triageSeconds = secondsSince(std::exchange(start, Clock::now()));
    record.setOutcome(outcome);
  }
  answer["records"] = records;
  return answer;
}

Expected<JobProcess::Result> JobProcess::receive() {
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
  if (!fields.map("records", result.records))
    return root.getError();
  if (const json::Value *packed = answer->getAsObject()->get("finding"))
    if (Error error = Finding::unpack(*packed).moveInto(result.finding))
      return error;
  return result;
}
