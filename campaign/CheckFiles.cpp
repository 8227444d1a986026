#include "campaign/CheckFiles.h"

#include "compiler/Registration.h"
#include "triage/Blame.h"
#include "triage/Confirm.h"

using namespace forall;

/// The pass of the case's pipeline that is to blame for `outcome`, if any.
static std::string findBlamedPass(Sandbox &sandbox, const Case &input,
                                  const Outcome &outcome) {
  std::vector<PipelinePass> passes = splitPipeline(input.pipeline);
  if (!isFailure(outcome.verdict) || passes.empty())
    return "";
  if (passes.size() == 1)
    return passes.front().name;
  unsigned step = blame(sandbox, input, outcome).front().step;
  sandbox.restart();
  return passes[step].name;
}

void forall::checkFiles(ArrayRef<std::string> files, const FileOptions &reading,
                        const CheckOptions &options, CaseResults &results) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Sandbox sandbox(*context, options);
  // A batch holds its verdicts back, so it starts with one case, and grows only
  // where that saves time and while it stays quick.
  constexpr double kLongestWait = 1;
  bool gainsFromBatches =
      options.target->capabilities.isSlowToStart || options.executors.cuda;
  size_t batchSize = 1;
  std::vector<Case> batch;
  auto checkBatch = [&] {
    Clock::time_point start = Clock::now();
    for (auto [input, outcome] :
         llvm::zip_equal(batch, checkCases(sandbox, batch)))
      results.add(outcome, {input, options.script.value_or(Case())},
                  findBlamedPass(sandbox, input, outcome));
    batch.clear();
    if (gainsFromBatches && secondsSince(start) < kLongestWait)
      batchSize = std::min(2 * batchSize, sandbox.getBatchSize());
  };
  for (const std::string &path : files) {
    FileSource sections(path, reading);
    for (uint64_t number : llvm::seq(sections.size())) {
      SourcedCase next = sections.get(number);
      if (next.problem.empty())
        batch.push_back(next.input);
      if (batch.size() >= batchSize || !next.problem.empty())
        checkBatch();
      if (!next.problem.empty())
        results.add(
            Outcome::make(Verdict::BadInput, next.problem).at(Stage::Input),
            next.input);
    }
  }
  checkBatch();
}
