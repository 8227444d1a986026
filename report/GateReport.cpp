#include "report/GateReport.h"

#include "core/Files.h"
#include "report/Markdown.h"

using namespace forall;
namespace json = llvm::json;

namespace {
struct Section {
  Change change;
  StringRef key, title;
};
} // namespace

static constexpr Section kSections[] = {
    {Change::Lost, "lost", "Fusions that the candidate declines"},
    {Change::Fix, "fixes", "Fixes"},
    {Change::Common, "common", "Failures common to both"},
    {Change::NotCompared, "not_compared", "Not compared"}};

int64_t GateResult::count(Change change) const {
  int64_t sum = 0;
  for (const Group &group : groups)
    sum += group.change == change ? group.cases : 0;
  return sum;
}

std::optional<std::string> GateResult::findTrouble() const {
  constexpr int64_t kLeastPercent = 10;
  if (counts.troubles)
    return strfmt("the harness could not judge {0} cases", counts.troubles);
  if (tested == 0 || tested * 100 < counts.total.cases * kLeastPercent)
    return strfmt(
        "next to nothing was tested: the candidate transformed {0} of "
        "{1} cases on which both sides could be judged",
        tested, counts.total.cases);
  if (std::optional<std::string> shortfall = counts.findDeviceShortfall())
    return shortfall;
  return counts.findIdleExecutor(options.campaign.check.executors);
}

ExitCode GateResult::getExitCode() const {
  if (!regressions.get().empty() ||
      (options.failsOnLost && count(Change::Lost)))
    return ExitFailure;
  return findTrouble() ? ExitTrouble : ExitOk;
}

static std::string getHeadline(const GateResult &result) {
  if (size_t count = result.regressions.get().size())
    return strfmt("{0} regression{1}", count, count == 1 ? "" : "s");
  if (result.getExitCode() == ExitFailure)
    return strfmt("no regression, but fusions were lost in {0} cases",
                  result.count(Change::Lost));
  std::optional<std::string> trouble = result.findTrouble();
  return trouble ? "no verdict: " + *trouble : "no regression";
}

static std::string describeRun(const GateResult &result) {
  std::string text =
      strfmt("{0} cases in {1:f0} s, seed {2}; {3} were transformed by the "
             "candidate and judged on both sides. Executed: {4}.",
             result.counts.total.cases, result.seconds,
             result.options.campaign.source.seed, result.tested,
             result.counts.describeExecuted(
                 result.options.campaign.check.getGpuName()));
  if (result.unstable)
    text += strfmt(" {0} failures of the candidate came and went, or showed on "
                   "the baseline too, and do not count.",
                   result.unstable);
  if (result.unexamined)
    text +=
        strfmt(" {0} more failures of the candidate alone were not examined "
               "in the time.",
               result.unexamined);
  return text;
}

static std::string describeChange(const GateResult::Group &group) {
  return strfmt("{0}: {1} -> {2}", group.name, getName(group.baseline),
                getName(group.candidate));
}

json::Value GateResult::toJSON() const {
  const CampaignOptions &campaign = options.campaign;
  Summary run = campaign.describe();
  // A gate is neither resumed nor merged.
  run.campaign.clear();
  run.isFinished = true;
  run.counts = counts;
  run.findingHits = regressions.getHits();
  run.seconds = seconds;
  run.unconfirmed = unstable;
  json::Object summary = run.toJSON(), gate;
  for (const Section &section : kSections) {
    json::Array items;
    for (const Group &group : groups)
      if (group.change == section.change)
        items.push_back(json::Object{{"name", jsonText(group.name)},
                                     {"baseline", group.baseline},
                                     {"candidate", group.candidate},
                                     {"cases", group.cases},
                                     {"example", jsonText(group.example)},
                                     {"message", jsonText(group.detail)}});
    gate[section.key] = std::move(items);
  }
  gate["regressions"] = *summary.get("findings");
  gate["baseline"] = jsonText(options.baseline->name);
  gate["baseline_version"] = options.baseline->version;
  gate["tested"] = tested;
  gate["unexamined"] = unexamined;
  gate["exit_code"] = int(getExitCode());
  gate["headline"] = getHeadline(*this);
  summary["gate"] = std::move(gate);
  return summary;
}

std::string GateResult::toText() const {
  std::string text = strfmt(
      "baseline:  {0}\ncandidate: {1}\n{2}\n", options.baseline->describe(),
      options.campaign.check.target->describe(), describeRun(*this));
  for (const Section &section : llvm::reverse(kSections)) {
    if (count(section.change))
      text += strfmt("{0}, by cases:\n", section.title);
    for (const Group &group : groups)
      if (group.change == section.change)
        text += strfmt("  {0,7}  {1}{2}\n", group.cases, describeChange(group),
                       group.example == group.name ? "" : "  " + group.example);
  }
  llvm::raw_string_ostream os(text);
  if (!regressions.get().empty())
    regressions.print(os, "Regressions");
  return text + getHeadline(*this) + "\n";
}

/// `text` for XML or HTML. Characters that XML forbids are replaced.
static std::string escape(StringRef text) {
  std::string plain = jsonText(text).getAsString()->str(), escaped;
  std::ranges::replace_if(
      plain, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; },
      '?');
  llvm::raw_string_ostream os(escaped);
  llvm::printHTMLEscaped(plain, os);
  return escaped;
}

/// `text` on one line of Markdown, where nothing in it is markup or a mention.
static std::string quote(StringRef text) {
  std::string quoted = "<code>";
  for (char c : escape(text))
    quoted += StringRef("\\`*_[]|~@$\n").contains(c) ? strfmt("&#{0};", int(c))
                                                     : std::string(1, c);
  return quoted + "</code>";
}

std::string GateResult::toMarkdown() const {
  std::string text =
      strfmt("## Fusion gate: {0}\n\nBaseline {1}, candidate {2}.\n\n{3}\n",
             getHeadline(*this), quote(options.baseline->describe()),
             quote(options.campaign.check.target->describe()),
             escape(describeRun(*this)));
  for (const Finding &finding : regressions.get())
    text +=
        strfmt("\n### Regression {0}\n\n{1}, in {2} cases: {3}\n\n"
               "<details><summary>Reduced case</summary>\n\n{4}</details>\n",
               finding.id, quote(finding.cause), finding.hits,
               quote(finding.outcome.message.text),
               fenced("mlir", finding.files.at("case.mlir")));
  for (const Section &section : kSections) {
    if (!count(section.change))
      continue;
    text += strfmt("\n<details><summary>{0}: {1} cases</summary>\n\n"
                   "| Cases | From | Baseline | Candidate | Example |\n"
                   "|--:|---|---|---|---|\n",
                   section.title, count(section.change));
    for (const Group &group : groups)
      if (group.change == section.change)
        text += strfmt("| {0} | {1} | {2} | {3} | {4} |\n", group.cases,
                       quote(group.name), getName(group.baseline),
                       getName(group.candidate), quote(group.example));
    text += "\n</details>\n";
  }
  return text;
}

std::string GateResult::toJUnit() const {
  std::string body;
  std::map<StringRef, int> counts;
  // `status` is "failure", "error", "skipped", or empty for a success.
  auto add = [&](StringRef suite, StringRef name, StringRef status,
                 StringRef message, StringRef text) {
    ++counts["tests"];
    ++counts[status];
    body += strfmt("    <testcase classname=\"forall-fuzz.{0}\" name=\"{1}\">",
                   suite, escape(name));
    body += status.empty() ? "<system-out>" + escape(message) + "</system-out>"
                           : strfmt("<{0} message=\"{1}\">{2}</{0}>", status,
                                    escape(message), escape(text));
    body += "</testcase>\n";
  };
  std::optional<std::string> trouble = findTrouble();
  add("gate", "cases were transformed and judged", trouble ? "error" : "",
      trouble.value_or(describeRun(*this)), "");
  for (const Finding &finding : regressions.get())
    add("regressions", finding.cause, "failure", finding.outcome.message.text,
        finding.files.at("case.mlir"));
  for (const Section &section : kSections)
    for (const Group &group : groups)
      if (group.change == section.change)
        add(section.key, describeChange(group),
            group.change == Change::Fix                           ? ""
            : group.change == Change::Lost && options.failsOnLost ? "failure"
                                                                  : "skipped",
            strfmt("{0} cases, such as {1}", group.cases, group.example),
            group.detail);
  return strfmt(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"forall-fuzz gate\" tests=\"{0}\" "
      "failures=\"{1}\" errors=\"{2}\" skipped=\"{3}\" time=\"{4:f1}\">\n"
      "{5}  </testsuite>\n</testsuites>\n",
      counts["tests"], counts["failure"], counts["error"], counts["skipped"],
      seconds, body);
}
