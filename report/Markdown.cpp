#include "report/Markdown.h"

#include "core/Tensor.h"
#include "report/Terminal.h"
#include "targets/Target.h"

using namespace forall;

std::string forall::fenced(StringRef language, StringRef text) {
  std::string fence = "```";
  while (text.contains(fence))
    fence += '`';
  return strfmt("{0}{1}\n{2}\n{0}\n\n", fence, language, text.rtrim());
}

static std::string listWrongCells(const OutputReport &output) {
  constexpr unsigned kMostRows = 8;
  std::string table =
      "| Element | Expected | Actual | Written by |\n|---|---|---|---|\n";
  unsigned numRows = 0;
  for (auto [i, cell] : llvm::enumerate(output.cells))
    if (cell.state != "equal" && cell.state != "free" && numRows++ < kMostRows)
      table += strfmt(
          "| {0} at [{1}] | {2} | {3} | {4} |\n", output.name,
          joined(delinearize(output.firstCell + int64_t(i), output.shape)),
          cell.expected, cell.state == "mismatch" ? cell.actual : cell.state,
          cell.writer);
  return table + "\n";
}

void forall::addBugReport(Finding &finding) {
  StringRef command = finding.command;
  if (command.empty())
    return;
  const Outcome &outcome = finding.outcome;
  auto file = [&](const char *name) {
    auto found = finding.files.find(name);
    return found == finding.files.end() ? std::string() : found->second;
  };
  bool isIree = command.starts_with("iree-opt");
  std::string text =
      strfmt("# [{0}] `{1}` gives {2}\n\n**Version:** {3}\n\n## Reproducer\n\n",
             isIree ? "Codegen" : "mlir", finding.stepName,
             getName(outcome.verdict), describeVersion(finding.targetVersion));
  text += fenced(
      "mlir", file(file("replay.mlir").empty() ? "case.mlir" : "replay.mlir"));
  auto [tool, flags] = command.split("%s");
  text += fenced("sh", (tool + "case.mlir" + flags).str());
  if (!outcome.executed.empty())
    text += "## Inputs\n\n" + fenced("", finding.inputs);

  text += "## Expected\n\nThe step refuses, or gives valid IR that computes "
          "what the input "
          "computes.\n\n## Actual\n\n";
  std::string diagnostics;
  llvm::raw_string_ostream os(diagnostics);
  printDiagnostics(os, outcome, Case{"case.mlir", file("case.mlir")});
  text += strfmt("The first wrong step is number {0}, `{1}`.{2}\n\n",
                 finding.step, finding.stepName,
                 finding.isFlaky ? " It fails only in some runs." : "") +
          fenced("", diagnostics);
  if (outcome.output)
    text += listWrongCells(*outcome.output);
  if (finding.stockStatus == "confirmed" && !file("runner.mlir").empty())
    text += "`mlir-runner` prints this for `runner.mlir`:\n\n" +
            fenced("", finding.stockDetail);
  if (!file("after.mlir").empty())
    text += "The IR after that step:\n\n" + fenced("mlir", file("after.mlir"));
  finding.files["bug-report.md"] = StringRef(text).rtrim().str() + "\n";
}
