// Reproducers that need only MLIR's own tools, and runs of those tools.

#ifndef FORALL_TRIAGE_STOCKTOOLS_H
#define FORALL_TRIAGE_STOCKTOOLS_H

#include "check/Sandbox.h"

namespace forall {

/// The path of `mlir-opt` or the like, from the MLIR that is linked.
std::optional<std::string> findStockTool(StringRef name);

/// The command that replays `input`, with `%s` for its path. It names
/// `forall-opt` only if the case uses this project's ops.
std::string getRunLine(const Case &input, const CheckOptions &options);

/// A transform script, `@lower`, that expands the ops that cannot be
/// bufferized, and the passes that then lead to the LLVM dialect.
extern const llvm::StringLiteral kCpuLoweringScript, kCpuPipeline;

/// The flags with which mlir-runner runs a `@main` that prints.
std::vector<std::string> getRunnerFlags();

/// Such as "result 0 at [1, 2]", or "result 0" if it has no dimensions.
std::string nameElement(StringRef output, ArrayRef<int64_t> point);

/// Lines of `@main` that call `callee`, which is like `function`, and print the
/// element `point` of the output `name`, as a number and then as bits.
std::string writeCall(mlir::func::FuncOp function, StringRef callee,
                      StringRef label, const Reference &reference,
                      StringRef name, ArrayRef<int64_t> point);

/// What the stock tools make of a failure.
struct StockRun {
  /// "confirmed", "not-confirmed", "not-lowerable" or "not-run".
  std::string status = "not-run";
  std::string detail;
  /// For wrong values: a shell script that shows them, and the program that it
  /// runs, which is also a lit test.
  std::string program, script;
};

/// Replays `input`, which earned `outcome`, without this project's code.
StockRun runStockTools(Sandbox &sandbox, const Case &input,
                       const Outcome &outcome);

/// The text of `input` as a file that `check` takes with no flags.
std::string writeWithRunLine(const Case &input, const CheckOptions &options);

} // namespace forall

#endif // FORALL_TRIAGE_STOCKTOOLS_H
