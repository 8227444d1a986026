#include "report/Markdown.h"

#include "report/Markup.h"
#include "triage/Title.h"

using namespace forall;

static std::string describeSides(const GateResult &gate) {
  return strfmt("## Fusion gate: {0}\n\nBaseline {1}, candidate {2}.\n",
                escapeXml(gate.getHeadline()),
                quoteInMarkdown(gate.baseline->describe()),
                quoteInMarkdown(gate.candidate->describe()));
}

static std::string describeFinding(const Finding &finding) {
  return strfmt("\n### {5} {0}\n\n{1}, in {2} case{6}: {3}\n\n{4}", finding.id,
                quoteInMarkdown(finding.title), finding.hits,
                quoteInMarkdown(finding.outcome.message.text),
                fenced("mlir", finding.getFile("case.mlir")),
                finding.outcome.isFailure() ? "Regression" : "Suspect output",
                finding.hits == 1 ? "" : "s");
}

std::string forall::toComment(const GateResult &gate) {
  // GitHub takes 65,536 characters.
  constexpr size_t kMostBytes = 60'000;
  if (gate.regressions.empty())
    return "";
  std::string text = describeSides(gate);
  for (const Finding &finding : gate.regressions)
    if (std::string own = describeFinding(finding);
        text.size() + own.size() < kMostBytes)
      text += own;
  return text + "\nThe job's summary has each bug report.\n";
}

std::string forall::toAnnotations(const GateResult &gate) {
  // A command ends at a newline.
  auto escape = [](StringRef text) {
    return replaced(replaced(replaced(text, "%", "%25"), "\r", "%0D"), "\n",
                    "%0A");
  };
  std::string text;
  for (const Finding &finding : gate.regressions)
    text += strfmt("::error title=Fusion regression {0}::{1}\n", finding.id,
                   escape(finding.title + "\n" + finding.outcome.message.text));
  if (text.empty() && gate.tally().code != ExitOk)
    text = "::error title=Fusion gate::" + escape(gate.getHeadline()) + "\n";
  return text;
}

std::string forall::toMarkdown(const GateResult &gate) {
  std::string text = describeSides(gate) + "\n### What was exercised\n\n" +
                     escapeXml(gate.describeRun()) + "\n\n";
  for (const std::string &line : gate.describePasses())
    text += "- " + quoteInMarkdown(line) + "\n";
  for (const Finding &finding :
       llvm::concat<const Finding>(gate.regressions, gate.suspects)) {
    text += describeFinding(finding);
    for (auto [name, language] :
         {std::pair("bug-report.md", "markdown"), {"test.mlir", "mlir"}})
      if (finding.files.contains(name))
        text += strfmt("\n<details><summary>{0}, ready to "
                       "paste</summary>\n\n{1}</details>\n",
                       name, fenced(language, finding.getFile(name)));
  }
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
