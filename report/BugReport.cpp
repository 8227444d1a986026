#include "report/BugReport.h"

#include "core/Tensor.h"
#include "report/Diff.h"
#include "report/Markup.h"
#include "report/Terminal.h"
#include "triage/Title.h"

using namespace forall;

static std::string listWrongCells(const OutputReport &output) {
  constexpr unsigned kMostRows = 8;
  std::string table = "| Element | Expected | Actual |\n|---|---|---|\n";
  unsigned numRows = 0;
  for (auto [i, cell] : llvm::enumerate(output.cells))
    if (cell.state != "equal" && cell.state != "free" && numRows++ < kMostRows)
      table += strfmt(
          "| {0} at [{1}] | {2} | {3}{4} |\n", output.name,
          joined(delinearize(output.firstCell + int64_t(i), output.shape)),
          cell.expected, cell.state == "mismatch" ? cell.actual : cell.state,
          cell.writer.empty() ? "" : ", from " + cell.writer);
  return table + "\n";
}

static std::string getFile(const Finding &finding, const char *name) {
  auto found = finding.files.find(name);
  return found == finding.files.end() ? std::string() : found->second;
}

/// The case as the target's tool reads it, without this tool's comments.
static std::string getPlainCase(const Finding &finding) {
  std::string replay = getFile(finding, "replay.mlir");
  Case stored{.text = replay.empty() ? getFile(finding, "case.mlir") : replay};
  return StringRef(
             stored.withoutDirectives({"RUN", "FORMAT", "EXPECT", "ARGS"}))
             .trim()
             .str() +
         "\n";
}

/// A lit test that fails for as long as the bug is there.
static std::string writeTest(const Finding &finding,
                             ArrayRef<StringRef> wrongLines) {
  std::string header = "// " + replaced(getTitle(finding), "\n", " ") + ".\n";
  if (std::string runner = getFile(finding, "runner.mlir"); !runner.empty())
    return header + runner;
  if (finding.outcome.executed.empty() || wrongLines.empty() ||
      StringRef(finding.command).starts_with(kWholeCompiler))
    return strfmt("{0}// RUN: {1}\n{2}", header, finding.command,
                  getPlainCase(finding));
  StringRef line =
      *llvm::max_element(wrongLines, [](StringRef lhs, StringRef rhs) {
        return lhs.size() < rhs.size();
      });
  return strfmt(
      "{0}// RUN: {1} --mlir-print-local-scope | FileCheck %s\n// This is a "
      "line of the wrong output.\n// CHECK-NOT: {2}\n{3}",
      header, finding.command,
      replaceValueNames(replaced(line, "[[", "{{\\[\\[}}"), "%{{[^ ,]+}}"),
      getPlainCase(finding));
}

static std::string describeActual(const Finding &finding,
                                  ArrayRef<StringRef> wrongLines) {
  // Lines of the stored case are not those of the report.
  std::string diagnostics;
  for (const Remark &remark : llvm::concat<const Remark>(
           ArrayRef(finding.outcome.message), finding.outcome.notes))
    diagnostics += remark.text + "\n";
  constexpr size_t kMostFrames = 8;
  for (const std::string &frame :
       ArrayRef(finding.outcome.frames).take_front(kMostFrames))
    diagnostics += "  in " + frame + "\n";
  std::string text =
      finding.outcome.executed.empty()
          ? "The command fails" +
                std::string(finding.isFlaky ? ", though not in every run"
                                            : "") +
                ":\n\n"
          : "The command succeeds, but an interpreter that runs its output "
            "finds this:\n\n";
  text += fenced("", diagnostics);
  if (finding.stockStatus == "confirmed" &&
      finding.files.contains("reproduce.sh"))
    text = "The command succeeds, but its output computes something else. The "
           "script below prints:\n\n" +
           fenced("", finding.stockDetail);
  if (finding.outcome.output)
    text += listWrongCells(*finding.outcome.output);
  if (!wrongLines.empty())
    text += "These lines of the output are the likeliest to be at fault:\n\n" +
            fenced("mlir", joined(wrongLines, "\n"));
  return text;
}

static std::string fold(StringRef summary, StringRef language, StringRef text) {
  return text.empty()
             ? ""
             : strfmt("<details><summary>{0}</summary>\n\n{1}</details>\n\n",
                      summary, fenced(language, text));
}

void forall::addBugReport(Finding &finding) {
  StringRef command = finding.command;
  if (command.empty())
    return;
  // It may have the name of a user's sequence.
  std::string title = replaced(escapeXml(getTitle(finding)), "&apos;", "'");
  std::ranges::replace_if(
      title,
      [](unsigned char c) {
        return c < ' ' || StringRef("`[]@").contains(char(c));
      },
      ' ');
  std::vector<DiffLine> diff = diffFinding(finding);
  std::vector<StringRef> wrongLines = listWrongLines(diff);
  auto [tool, flags] = command.split("%s");
  std::string text =
      strfmt("# [{0}] {1}\n\n**Version:** {2}\n\n## Reproducer\n\nSave this as "
             "`case.mlir`:\n\n",
             command.starts_with("iree-") ? "Codegen" : "mlir", title,
             describeVersion(finding.targetVersion)) +
      fenced("mlir", getPlainCase(finding)) +
      fenced("sh", replaced((tool + "case.mlir" + flags).str(), "%%", "%"));
  text += finding.outcome.executed.empty()
              ? "## Expected\n\nValid IR, or an error that says why the step "
                "does not apply.\n\n"
              : "## Expected\n\nThe output computes what the input does, or "
                "the step is not applied.\n\n";
  text += "## Actual\n\n" + describeActual(finding, wrongLines);
  if (!finding.outcome.executed.empty())
    text += fold("The inputs", "", finding.inputs);
  std::string patch;
  for (const DiffLine &line : diff)
    patch += line.sign + line.text + "\n";
  text += patch.empty() ? fold("The IR after the step", "mlir",
                               getFile(finding, "after.mlir"))
                        : fold("What the step changed", "diff", patch);

  if (std::string script = getFile(finding, "reproduce.sh"); !script.empty()) {
    text += "## Running it\n\n";
    if (finding.stockStatus != "confirmed")
      text += "The script below compares the results. It has not been seen to "
              "fail: " +
              finding.stockDetail + ".\n\n";
    text += fold("reproduce.sh", "sh", script) +
            fold("runner.mlir", "mlir", getFile(finding, "runner.mlir"));
  }
  finding.files["test.mlir"] = writeTest(finding, wrongLines);
  finding.files["bug-report.md"] = StringRef(text).rtrim().str() + "\n";
}
