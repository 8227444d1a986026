#include "bench/Baselines.h"

#include "compiler/Registration.h"
#include "core/Installation.h"
#include "targets/Diagnostics.h"
#include "targets/Schedule.h"
#include "targets/external/Tool.h"
#include "triage/StockTools.h"

#include "mlir/Dialect/Transform/Transforms/TransformInterpreterUtils.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace forall;

/// The payload of `input`, and a `@main` that prints one element of its output.
static Expected<std::string> writeProgram(CaseRunner &runner,
                                          const Case &input) {
  if (std::optional<Outcome> problem = runner.load(input))
    return makeError(problem->message.text);
  OwningOpRef<ModuleOp> payload = runner.getSteps().takeFirst(0).module;
  func::FuncOp function = getEntryPoints(*payload).front();
  const Reference &reference = runner.getReferences().front().second;
  const Output &output = reference.execution.outputs.front();
  return printIR(function) + "func.func @main() {\n" +
         writeCall(function, function.getName(), "actual", reference,
                   output.name, Shape(output.value.shape.size())) +
         "  return\n}\n";
}

Expected<double> forall::measureScript(ArrayRef<Case> cases) {
  std::optional<std::string> stockRunner = findStockTool("mlir-runner");
  if (!stockRunner)
    return makeError("mlir-runner is not installed");
  std::unique_ptr<MLIRContext> context = createContext();
  CheckOptions options;
  CaseRunner runner(*context, options);
  Tool opt{getOwnTool("forall-opt")};
  double seconds = 0;
  size_t numRuns = 0;
  for (const Case &input : cases) {
    Expected<std::string> program = writeProgram(runner, input);
    if (!program)
      return program.takeError();
    Clock::time_point start = Clock::now();
    opt.runOnce({"--transform-interpreter"}, input.text);
    for (int version = 0; version < 2; ++version) {
      Transcript lowered = opt.runOnce(
          {"--pass-pipeline=" + anchorPipeline(kCpuPipeline)}, *program);
      numRuns +=
          lowered.code == 0 &&
          Tool{*stockRunner}.runOnce(getRunnerFlags(), lowered.output).code ==
              0;
    }
    seconds += secondsSince(start);
  }
  // A script that gives up is quick, which only lowers the ratios.
  if (numRuns < cases.size())
    return makeError("the script ran fewer than half of its programs");
  return double(cases.size()) / seconds;
}

double forall::measureCeiling(ArrayRef<Case> cases) {
  std::unique_ptr<MLIRContext> context = createContext();
  Clock::time_point start = Clock::now();
  for (const Case &input : cases) {
    DiagnosticLog refusals(context.get());
    auto module =
        parseSourceString<ModuleOp>(input.text, ParserConfig(context.get()));
    if (succeeded(transform::applyTransformNamedSequence(
            *module, findSchedule(*module), ModuleOp(),
            transform::TransformOptions())))
      (void)verify(*module);
  }
  return double(cases.size()) / secondsSince(start);
}
