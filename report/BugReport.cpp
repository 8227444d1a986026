#include "report/BugReport.h"

#include "core/Pipeline.h"
#include "core/Tensor.h"
#include "report/Diff.h"
#include "report/LitTest.h"
#include "report/Markup.h"
#include "report/Terminal.h"
#include "triage/StockTools.h"
#include "triage/Title.h"

#include "llvm/ADT/StringSwitch.h"

using namespace forall;

static bool isWrong(const CellReport &cell) {
  return cell.state != "equal" && cell.state != "free";
}

static std::string nameCell(const OutputReport &output, size_t place) {
  return nameElement(output.name, delinearize(output.firstCell + int64_t(place),
                                              output.shape));
}

/// If `isShown`, a real run has printed the first of them.
static std::string listWrongCells(const OutputReport &output, bool isShown) {
  constexpr unsigned kMostRows = 8;
  std::string table = "| Element | Expected | Actual |\n|---|---|---|\n";
  unsigned numRows = 0;
  for (auto [i, cell] : llvm::enumerate(output.cells))
    if ((isShown ? cell.state == "mismatch" : isWrong(cell)) &&
        numRows++ < kMostRows)
      table +=
          strfmt("| {0} | {1} | {2}{3} |\n", nameCell(output, i), cell.expected,
                 cell.state == "mismatch" ? cell.actual : cell.state,
                 cell.writer.empty() ? "" : ", from " + cell.writer);
  return numRows > unsigned(isShown) ? table + "\n" : "";
}

/// `text` as a part of one line of Markdown, without markup or mentions.
static std::string asPlainText(StringRef text) {
  std::string plain = replaced(escapeXml(text), "&apos;", "'");
  std::ranges::replace_if(
      plain,
      [](unsigned char c) {
        return c < ' ' || StringRef("`[]@").contains(char(c));
      },
      ' ');
  return plain;
}

/// The first paragraph of a report. `step` is the name of the blamed step.
static std::string describeBriefly(const Outcome &outcome, StringRef step) {
  if (outcome.is<NotJudged>())
    return strfmt("The program below is valid, but {0} turns it into IR that "
                  "MLIR {1} rejects, though "
                  "the tool's own verifier does not.",
                  step, getLinkedVersion());
  if (outcome.is<Broke>())
    return strfmt("The program below is valid, but {0} {1}.", step,
                  outcome.getVerdict() == Verdict::Hang ? "does not end on it"
                  : outcome.getVerdict() == Verdict::Crash
                      ? "crashes on it"
                      : "turns it into IR that does not verify");
  std::string text = step.str() + " applies without an error, but ";
  if (outcome.getVerdict() != Verdict::Mismatch)
    return text +
           (outcome.getVerdict() == Verdict::Undefined
                ? "its output has undefined behavior"
            : outcome.getVerdict() == Verdict::Race
                ? "the result then depends on the order in which "
                  "parallel iterations or threads run"
                : "not all threads then reach the same barriers") +
           ". The program below has no such fault.";
  text += "changes what the program below computes";
  if (const std::optional<OutputReport> &output =
          outcome.as<Miscompiled>().output)
    for (auto [i, cell] : llvm::enumerate(output->cells))
      if (cell.state == "mismatch")
        return text + strfmt(": {0} should be {1}, and is {2}.",
                             nameCell(*output, i), cell.expected, cell.actual);
  return text + ".";
}

/// Of many lines, the whole diff says more.
static bool areFew(ArrayRef<StringRef> wrongLines) {
  constexpr size_t kMostListed = 4;
  return !wrongLines.empty() && wrongLines.size() <= kMostListed;
}

static std::string describeActual(const Finding &finding,
                                  ArrayRef<StringRef> wrongLines) {
  // Lines of the stored case are not those of the report.
  std::string diagnostics;
  for (const Remark &remark : llvm::concat<const Remark>(
           ArrayRef(finding.outcome.message), finding.outcome.notes))
    diagnostics +=
        replaced(replaced(remark.text, " at []", ""), ", element []", "") +
        "\n";
  // From the pass manager on, all stacks are alike.
  for (const std::string &frame :
       ArrayRef(finding.outcome.as<Broke>().frames)
           .take_until([](StringRef frame) {
             return frame.contains("OpToOpPassAdaptor");
           }))
    diagnostics += "  in " + frame + "\n";
  // That flag is this tool's own.
  diagnostics = replaced(diagnostics, "; see --timeout", "");
  std::string text =
      finding.outcome.is<Broke>()
          ? "The command fails" +
                std::string(finding.isFlaky ? ", though not in every run"
                                            : "") +
                ":\n\n"
      : finding.outcome.is<NotJudged>()
          ? "The command succeeds, but its output cannot be read:\n\n"
          : "The command succeeds, but an interpreter that runs its output "
            "finds this:\n\n";
  text += fenced("", diagnostics);
  bool isShown = finding.stockStatus == "confirmed" &&
                 finding.files.contains("reproduce.sh");
  if (isShown)
    text = "The command succeeds, but its output computes something else. The "
           "script below prints:\n\n" +
           fenced("", finding.stockDetail) +
           (finding.outcome.getVerdict() == Verdict::Mismatch
                ? ""
                : "That is a sequential run. An interpreter that checks each "
                  "access finds why:\n\n" +
                      fenced("", diagnostics));
  if (finding.outcome.as<Miscompiled>().output)
    text += listWrongCells(*finding.outcome.as<Miscompiled>().output, isShown);
  if (areFew(wrongLines))
    text += "The lines of the output to look at:\n\n" +
            fenced("mlir", joined(wrongLines, "\n"));
  return text;
}

static std::string fold(StringRef summary, StringRef language, StringRef text,
                        bool isOpen = false) {
  return text.empty()
             ? ""
             : strfmt("<details{0}><summary>{1}</summary>\n\n{2}</details>\n\n",
                      isOpen ? " open" : "", summary, fenced(language, text));
}

/// `command`, from a RUN line, for the file `name`.
static std::string fillCommand(StringRef command, StringRef name) {
  auto [tool, flags] = command.split("%s");
  return replaced((tool + name + flags).str(), "%%", "%");
}

/// Whether neither the step nor the case has anything of IREE's.
static bool isUpstream(const Finding &finding) {
  std::string text = finding.stepName + getPlainCase(finding);
  return !StringRef(finding.command).starts_with(kIreeCompile) &&
         llvm::none_of(
             ArrayRef<StringRef>{"iree", "flow.", "hal.", "pcf.", "stream.",
                                 "util."},
             [&](StringRef mark) { return StringRef(text).contains(mark); });
}

/// The tag that the project's tracker puts in front of a title.
static StringRef getComponent(const Finding &finding) {
  if (!StringRef(finding.command).starts_with("iree-") || isUpstream(finding))
    return "mlir";
  StringRef step = finding.stepName;
  if (!step.consume_front(kPassStep) &&
      StringRef(finding.title).contains("iree_linalg_ext."))
    return "LinalgExt";
  return llvm::StringSwitch<StringRef>(step)
      .StartsWith("iree-dispatch-creation-", "DispatchCreation")
      .StartsWith("iree-flow-", "Flow")
      .StartsWith("iree-global-opt-", "GlobalOpt")
      .StartsWith("iree-linalg-ext-", "LinalgExt")
      .StartsWith("iree-preprocessing-", "Preprocessing")
      .StartsWith("iree-stream-", "Stream")
      .StartsWith("iree-util-", "Util")
      .Default("Codegen");
}

void forall::addBugReport(Finding &finding, const Target &target) {
  if (finding.command.empty())
    return;
  finding.command = completeCommand(finding, target);
  StringRef command = finding.command;
  // These may have the name of a user's sequence.
  std::string title = asPlainText(finding.title);
  std::string step = "`" + asPlainText(nameStep(finding)) + "`";
  std::vector<DiffLine> diff = diffFinding(finding);
  std::vector<StringRef> wrongLines = listWrongLines(diff);

  std::string text =
      strfmt("# [{0}] {1}\n\n{2}\n\n**Version:** {3}\n\n## Reproducer\n\nSave "
             "this as "
             "`case.mlir`:\n\n",
             getComponent(finding), title,
             describeBriefly(finding.outcome, step) +
                 (command.starts_with("iree-") && isUpstream(finding)
                      ? " The step and all ops are MLIR's own, so this is for "
                        "LLVM's tracker."
                      : ""),
             describeVersion(finding.targetVersion)) +
      fenced("mlir", getPlainCase(finding)) +
      fenced("sh", fillCommand(command, "case.mlir"));
  text += !finding.outcome.is<Miscompiled>()
              ? "## Expected\n\nValid IR, or an error that says why " + step +
                    " does not apply.\n\n"
              : "## Expected\n\nThe same results as without " + step +
                    ", or the program left as it is.\n\n";
  constexpr size_t kMostOpenLines = 16;
  if (finding.outcome.is<Miscompiled>() && !finding.inputs.empty())
    text += StringRef(finding.inputs).count('\n') <= kMostOpenLines
                ? "The results below are for these inputs:\n\n" +
                      fenced("", finding.inputs)
                : fold("The inputs", "", finding.inputs);
  text += "## Actual\n\n" + describeActual(finding, wrongLines);
  std::string patch;
  for (const DiffLine &line : diff)
    patch += line.sign + line.text + "\n";
  // A diff without lines of the input is no diff.
  text +=
      llvm::all_of(diff, [](const DiffLine &line) { return line.sign == '+'; })
          ? fold("The output", "mlir", finding.getFile("after.mlir"))
          : fold("The output with --mlir-print-local-scope, as a diff", "diff",
                 patch, /*isOpen=*/!areFew(wrongLines));

  if (!finding.pipelineCommand.empty())
    text +=
        "## How a pipeline gets there\n\nThe case above is reduced from what "
        "this command hands to the pass:\n\n" +
        fenced("sh", fillCommand(finding.pipelineCommand, "pipeline.mlir")) +
        fold("pipeline.mlir", "mlir", getPlainCase(finding, kPipelineCaseFile));

  if (std::string script = finding.getFile("reproduce.sh"); !script.empty()) {
    text += "## Running it\n\n";
    if (finding.stockStatus != "confirmed")
      text += "The script below compares the results. It has not been seen to "
              "fail: " +
              finding.stockDetail + ".\n\n";
    text += fold("reproduce.sh", "sh", script) +
            fold("runner.mlir", "mlir", finding.getFile("runner.mlir"));
  }
  if (std::string test = writeLitTest(
          finding, target,
          areFew(wrongLines) ? ArrayRef(wrongLines) : ArrayRef<StringRef>());
      !test.empty())
    finding.files["test.mlir"] = test;
  finding.files["bug-report.md"] = StringRef(text).rtrim().str() + "\n";
}
