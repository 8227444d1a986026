#include "report/LitTest.h"

#include "core/Config.h"
#include "core/Installation.h"
#include "triage/RunScripts.h"

using namespace forall;

constexpr StringRef kAnyDialect = " --allow-unregistered-dialect";

std::string forall::getPlainCase(const Finding &finding, StringRef file) {
  Case stored{.text = finding.getFile(file.str())};
  return StringRef(
             stored.withoutDirectives({"RUN", "FORMAT", "EXPECT", "ARGS"}))
             .trim()
             .str() +
         "\n";
}

/// Runs `command` as lit would for the test `text`, and says if it succeeds.
static bool succeeds(StringRef command, StringRef text, const Target &target) {
  Script script{"set -o pipefail\ncd \"$(dirname \"$0\")\"\n" +
                    replaced(replaced(command, "%s", "test.mlir"), "%%", "%"),
                {{"test.mlir", text.str()}}};
  return script.run(target, "/bin/bash").code == 0;
}

std::string forall::completeCommand(const Finding &finding,
                                    const Target &target) {
  std::string command = finding.command, plain = getPlainCase(finding),
              tool = StringRef(command).split(' ').first.str();
  if (tool == kIreeCompile)
    return command;

  std::string reader = tool;
  if (!StringRef(command).contains(kAnyDialect) &&
      StringRef(plain).contains("\"(") &&
      !succeeds(tool + " %s", plain, target) &&
      succeeds(tool + " %s" + kAnyDialect.str(), plain, target)) {
    command = replaced(command, " %s", " %s" + kAnyDialect.str());
    reader += kAnyDialect;
  }
  std::string twice = command + " | " + reader;
  return finding.outcome.getVerdict() == Verdict::InvalidIR &&
                 succeeds(command, plain, target) &&
                 !succeeds(twice, plain, target)
             ? twice
             : command;
}

std::string forall::writeLitTest(const Finding &finding, const Target &target,
                                 ArrayRef<StringRef> wrongLines) {
  std::string header = "// " + replaced(finding.title, "\n", " ") + ".\n";
  // Its script has run it with the steps and without.
  if (std::string runner = finding.getFile("runner.mlir"); !runner.empty())
    return header + runner;
  const std::string &command = finding.command;
  std::string plain = getPlainCase(finding),
              idle = StringRef(command).split(" %s").first.str() + " %s";
  if (StringRef(command).contains(kAnyDialect))
    idle += kAnyDialect;
  if (StringRef(command).starts_with(kIreeCompile))
    idle += " --compile-to=start -o /dev/null";

  // What follows the command, and the lines that go with that.
  SmallVector<std::pair<std::string, std::string>> checks;
  if (finding.outcome.is<Broke>())
    checks.emplace_back();
  else
    for (StringRef line : wrongLines)
      checks.emplace_back(
          " --mlir-print-local-scope | FileCheck %s",
          "// This is a line of the wrong output.\n// CHECK-NOT: " +
              replaceValueNames(replaced(line, "[[", "{{\\[\\[}}"),
                                "%{{[^ ,]+}}") +
              "\n");
  llvm::sort(checks, [](const auto &lhs, const auto &rhs) {
    return lhs.second.size() > rhs.second.size();
  });
  for (const auto &[tail, lines] : checks) {
    std::string test = strfmt("{0}// RUN: {1}{2}\n{3}{4}", header, command,
                              tail, lines, plain);
    // A hang has just been waited for.
    if (succeeds(idle + tail, test, target) &&
        (finding.outcome.is(Breakage::Hang) ||
         !succeeds(command + tail, test, target)))
      return test;
  }
  // Only this tool shows the fault, and it has just checked this very case.
  if (!finding.outcome.is<Miscompiled>() ||
      finding.outcome.stage != Stage::Interp)
    return "";
  return strfmt(
      "{0}// RUN: {1}\n// RUN: forall-fuzz check --target {2} %s\n{3}", header,
      command, StringRef(command).split(' ').first,
      Case{.text = finding.getFile("case.mlir")}.withoutDirectives(
          {"RUN", "FORMAT", "EXPECT"}));
}
