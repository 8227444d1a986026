#include "report/Markdown.h"

#include "core/Tensor.h"
#include "report/Markup.h"
#include "report/Terminal.h"
#include "targets/Target.h"

using namespace forall;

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
  // It stands between backticks, and may be the name of a user's sequence.
  std::string step = finding.stepName;
  std::ranges::replace_if(
      step, [](unsigned char c) { return c < ' ' || c == '`'; }, ' ');
  auto file = [&](const char *name) {
    auto found = finding.files.find(name);
    return found == finding.files.end() ? std::string() : found->second;
  };
  bool isIree = command.starts_with("iree-");
  std::string text =
      strfmt("# [{0}] `{1}` gives {2}\n\n**Version:** {3}\n\n## Reproducer\n\n",
             isIree ? "Codegen" : "mlir", step, getName(outcome.verdict),
             describeVersion(finding.targetVersion));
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
  text +=
      strfmt("The first wrong step is number {0}, `{1}`.{2}\n\n", finding.step,
             step, finding.isFlaky ? " It fails only in some runs." : "") +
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

std::string forall::toMarkdown(const GateResult &gate) {
  std::string text =
      strfmt("## Fusion gate: {0}\n\nBaseline {1}, candidate {2}.\n\n{3}\n",
             gate.getHeadline(), quoteInMarkdown(gate.baseline->describe()),
             quoteInMarkdown(gate.candidate->describe()),
             escapeXml(gate.describeRun()));
  for (const Finding &finding : gate.regressions)
    text +=
        strfmt("\n### Regression {0}\n\n{1}, in {2} cases: {3}\n\n"
               "<details><summary>Reduced case</summary>\n\n{4}</details>\n",
               finding.id, quoteInMarkdown(finding.cause), finding.hits,
               quoteInMarkdown(finding.outcome.message.text),
               fenced("mlir", finding.files.at("case.mlir")));
  for (const ChangeSection &section : getChangeSections()) {
    if (!gate.count(section.change))
      continue;
    text += strfmt("\n<details><summary>{0}: {1} cases</summary>\n\n"
                   "| Cases | From | Baseline | Candidate | Example |\n"
                   "|--:|---|---|---|---|\n",
                   section.title, gate.count(section.change));
    for (const GateResult::Group &group : gate.groups)
      if (group.change == section.change)
        text +=
            strfmt("| {0} | {1} | {2} | {3} | {4} |\n", group.cases,
                   quoteInMarkdown(group.name), getName(group.baseline),
                   getName(group.candidate), quoteInMarkdown(group.example));
    text += "\n</details>\n";
  }
  return text;
}
