#include "report/JUnit.h"

#include "report/Markup.h"

using namespace forall;

void JUnitSuite::add(StringRef group, StringRef name, StringRef status,
                     StringRef message, StringRef text) {
  ++counts["tests"];
  ++counts[status.str()];
  body += strfmt("    <testcase classname=\"forall-fuzz.{0}\" name=\"{1}\">",
                 group, escapeXml(name));
  body += status.empty() ? "<system-out>" + escapeXml(message) + "</system-out>"
                         : strfmt("<{0} message=\"{1}\">{2}</{0}>", status,
                                  escapeXml(message), escapeXml(text));
  body += "</testcase>\n";
}

std::string JUnitSuite::print(StringRef command, double seconds) {
  return strfmt(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"forall-fuzz {0}\" tests=\"{1}\" failures=\"{2}\" "
      "errors=\"{3}\" skipped=\"{4}\" time=\"{5:f1}\">\n"
      "{6}  </testsuite>\n</testsuites>\n",
      command, counts["tests"], counts["failure"], counts["error"],
      counts["skipped"], seconds, body);
}

std::string forall::toJUnit(const GateResult &gate) {
  JUnitSuite suite;
  std::optional<std::string> trouble = gate.findTrouble();
  suite.add("gate", "cases were transformed and judged", trouble ? "error" : "",
            trouble.value_or(gate.describeRun()), "");
  for (const Finding &finding : gate.regressions)
    suite.add("regressions", finding.cause, "failure",
              finding.outcome.message.text, finding.files.at("case.mlir"));
  for (const ChangeSection &section : getChangeSections())
    for (const GateResult::Group &group : gate.groups)
      if (group.change == section.change)
        suite.add(section.key, group.describe(),
                  group.change == Change::Fix        ? ""
                  : group.change == Change::Unjudged ? "error"
                  : group.change == Change::Lost && gate.failsOnLost
                      ? "failure"
                      : "skipped",
                  strfmt("{0} cases, such as {1}", group.cases, group.example),
                  group.detail);
  return suite.print("gate", gate.run.seconds);
}
