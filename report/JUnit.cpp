#include "report/JUnit.h"

#include "report/Markup.h"

using namespace forall;

std::string forall::toJUnit(const GateResult &gate) {
  std::string body;
  std::map<StringRef, int> counts;
  // `status` is "failure", "error", "skipped", or empty for a success.
  auto add = [&](StringRef suite, StringRef name, StringRef status,
                 StringRef message, StringRef text) {
    ++counts["tests"];
    ++counts[status];
    body += strfmt("    <testcase classname=\"forall-fuzz.{0}\" name=\"{1}\">",
                   suite, escapeXml(name));
    body += status.empty()
                ? "<system-out>" + escapeXml(message) + "</system-out>"
                : strfmt("<{0} message=\"{1}\">{2}</{0}>", status,
                         escapeXml(message), escapeXml(text));
    body += "</testcase>\n";
  };
  std::optional<std::string> trouble = gate.findTrouble();
  add("gate", "cases were transformed and judged", trouble ? "error" : "",
      trouble.value_or(gate.describeRun()), "");
  for (const Finding &finding : gate.regressions)
    add("regressions", finding.cause, "failure", finding.outcome.message.text,
        finding.files.at("case.mlir"));
  for (const ChangeSection &section : getChangeSections())
    for (const GateResult::Group &group : gate.groups)
      if (group.change == section.change)
        add(section.key, group.describe(),
            group.change == Change::Fix                        ? ""
            : group.change == Change::Lost && gate.failsOnLost ? "failure"
                                                               : "skipped",
            strfmt("{0} cases, such as {1}", group.cases, group.example),
            group.detail);
  return strfmt(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"forall-fuzz gate\" tests=\"{0}\" "
      "failures=\"{1}\" errors=\"{2}\" skipped=\"{3}\" time=\"{4:f1}\">\n"
      "{5}  </testsuite>\n</testsuites>\n",
      counts["tests"], counts["failure"], counts["error"], counts["skipped"],
      gate.run.seconds, body);
}
