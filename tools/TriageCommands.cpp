// The commands that work on failures and findings.

#include "tools/Commands.h"

#include "compiler/Registration.h"
#include "core/Console.h"
#include "core/Files.h"
#include "core/Installation.h"
#include "report/BugReport.h"
#include "report/Html.h"
#include "report/Terminal.h"
#include "sources/CaseFiles.h"
#include "store/FindingFiles.h"
#include "store/KnownIssueFile.h"
#include "triage/Confirm.h"
#include "triage/Shrink.h"
#include "triage/Triage.h"

#include "core/Pipeline.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace forall;
namespace json = llvm::json;

namespace {
struct ReduceFlags : CheckFlags {
  std::string file, out, evidence;
  unsigned budget = 20000, section = 0;
};

/// Gives the case as text that needs no other file and no search for ARGS.
struct PrintStandalone {
  Case input;
  FORALL_FIELDS(input)

  std::string serve(CaseRunner &runner) const {
    if (runner.load(input))
      return "";
    return "// ARGS: " + runner.getReferences().front().second.args + "\n" +
           printIR(*runner.getSteps().takeFirst(kAllSteps).module);
  }
};
} // namespace

/// The section `number` of `file`, or for 0 the first that fails.
static Expected<Case> pickSection(Sandbox &&sandbox, const FileSource &file,
                                  unsigned number) {
  std::string name = file.get(0).input.name;
  unsigned count = std::max(file.get(file.size() - 1).input.section, 1);
  if (number > count)
    return makeError(
        strfmt("--section is {0}, but {1} has {2}", number, name, count));
  // A section is there once for each RUN line.
  std::vector<Case> candidates;
  for (uint64_t index : llvm::seq(file.size()))
    if (Case section = file.get(index).input;
        !number || count == 1 || section.section == int(number))
      candidates.push_back(std::move(section));
  if (candidates.size() == 1)
    return candidates.front();
  for (const Case &section : candidates)
    if (checkCase(sandbox, section).isFailureOrSuspect()) {
      if (!number && count > 1)
        consoleErr() << "reducing " << section.getLabel()
                     << ", the first section that fails; see --section\n";
      return section;
    }
  if (number || count == 1)
    return candidates.front();
  return makeError(name + " has no failure to reduce in any section");
}

static Expected<ExitCode> reduce(const ReduceFlags &flags) {
  CheckOptions options;
  Case input;
  if (Error error = flags.get().moveInto(options))
    return error;
  FileSource file(flags.file, flags.getFileOptions(options));
  if (Error error = file.checkAllWereRead())
    return error;
  if (llvm::sys::fs::equivalent(flags.file, flags.out))
    return makeError("-o names the input, which would be lost");
  auto context = createContext();
  if (Error error = pickSection(Sandbox(*context, options), file, flags.section)
                        .moveInto(input))
    return error;
  // A script shrinks with the payload, so the result needs no other file. A
  // schedule that a pipeline has replaced would be applied again in a replay.
  if (options.script ||
      (!input.pipeline.empty() && !interpretsSchedule(input.pipeline) &&
       StringRef(input.text).contains("__transform_main")))
    if (std::string whole =
            Sandbox(*context, options).ask(PrintStandalone{input}).value_or("");
        !whole.empty()) {
      input.text = whole;
      options.script.reset();
    }
  Sandbox sandbox(*context, options);
  Triaged result = triage(sandbox, input, {flags.budget});
  // With `-o -` the reduced case is the result, and the rest is progress.
  llvm::raw_ostream &os = flags.out == "-" ? consoleErr() : consoleOut();
  if (!result.finding) {
    if (flags.json)
      os << json::Value(toResultJSON(*options.target, input, result.outcome))
         << "\n";
    else
      printDiagnostics(os, result.outcome, input);
    return makeError(input.getLabel() +
                     " has no failure to reduce: its verdict is " +
                     getName(result.outcome.getVerdict()));
  }

  Finding &finding = *result.finding;
  Case reduced{flags.out, finding.files["case.mlir"]};
  finding.hits = 1;
  addBugReport(finding, *options.target);
  if (Error error = writeFile(flags.out, reduced.text))
    return error;
  if (!flags.evidence.empty())
    if (Error error = replaceFinding(finding, flags.evidence))
      return error;
  Outcome outcome = finding.outcome;
  for (Remark &remark : llvm::concat<Remark>(
           llvm::MutableArrayRef(outcome.message), outcome.notes))
    if (remark.file == "case.mlir")
      remark.file = flags.out;
  unsigned opsBefore = measure(*context, input).ops;
  if (flags.json) {
    json::Object object = toResultJSON(*options.target, input, outcome);
    object["reduced"] = jsonText(flags.out);
    object["ops_before"] = opsBefore;
    object["ops"] = finding.ops;
    object["step"] = finding.step;
    object["step_name"] = jsonText(finding.stepName);
    if (StringRef name = finding.stepName; name.consume_front(kPassStep))
      object["pass"] = jsonText(name);
    object["cause"] = jsonText(finding.cause);
    os << json::Value(std::move(object)) << "\n";
  } else {
    os << strfmt("{0}: {1}, reduced from {2} ops to {3} in {4:f1} s\n"
                 "first wrong after step {5}, {6}\n",
                 flags.out, summarize(outcome), opsBefore, finding.ops,
                 finding.reduceSeconds, finding.step, finding.stepName);
    printDiagnostics(os, outcome, reduced);
  }
  return ExitOk;
}

Action forall::addReduce(CLI::App &command) {
  auto flags = std::make_shared<ReduceFlags>();
  command.add_option("FILE", flags->file, "A failing case")->required();
  command.add_option("-o,--output", flags->out, "Where the reduced case goes")
      ->required();
  command.add_option(
      "--finding", flags->evidence,
      "Also write a finding, with its bug report, to this folder");
  command
      .add_option("--max-tries", flags->budget, "How many smaller cases to try")
      ->transform(wholeNumber(0, UINT32_MAX))
      ->capture_default_str();
  command
      .add_option("--section", flags->section,
                  "Which section, from 1; by default the first that fails")
      ->transform(wholeNumber(1, UINT32_MAX));
  flags->addSchedule(command);
  flags->addFillEmpty(command);
  flags->addAll(command);
  return [flags] { return reduce(*flags); };
}

Action forall::addReport(CLI::App &command) {
  auto folder = std::make_shared<std::string>();
  command.add_option("DIR", *folder, "The --out folder of a run")->required();
  return [folder]() -> Expected<ExitCode> {
    Expected<std::string> page = renderReport(*folder);
    if (!page)
      return page.takeError();
    std::string path = StringRef(*folder).rtrim('/').str() + "/report.html";
    if (Error error = writeFile(path, *page))
      return error;
    consoleOut() << path << "\n";
    return ExitOk;
  };
}

Action forall::addAccept(CLI::App &command) {
  struct Flags {
    std::vector<std::string> folders;
    std::string known, id, title, upstream;
  };
  auto flags = std::make_shared<Flags>();
  command
      .add_option("FINDING", flags->folders, "Folders such as DIR/findings/ID")
      ->required();
  command.add_option("--known", flags->known,
                     "The list to add to; made if it is missing");
  command.add_option("--id", flags->id, "A name in place of the finding's id");
  command.add_option("--title", flags->title, "A title in place of its cause");
  command.add_option("--upstream", flags->upstream,
                     "A link to the upstream report");
  return [flags]() -> Expected<ExitCode> {
    if (flags->known.empty() && isCorpusACopy())
      return makeError("an upgrade would overwrite the installed list, so give "
                       "--known. To start from that list, copy the folder " +
                       getCorpusDir());
    if (flags->known.empty())
      flags->known = findShippedKnownIssues();
    if (flags->folders.size() > 1 && !flags->id.empty())
      return makeError("--id names one finding, but several are given");
    for (const std::string &folder : flags->folders) {
      Expected<Finding> finding =
          loadFinding(llvm::sys::fs::is_regular_file(folder)
                          ? llvm::sys::path::parent_path(folder)
                          : StringRef(folder));
      if (!finding)
        return finding.takeError();
      KnownIssue issue{.id = flags->id.empty() ? finding->id : flags->id,
                       .title =
                           flags->title.empty() ? finding->cause : flags->title,
                       .versions = {finding->targetVersion},
                       .upstream = flags->upstream,
                       .signatures = finding->signatures};
      if (Error error = appendKnownIssue(flags->known, issue,
                                         finding->files["case.mlir"]))
        return error;
      consoleOut() << "added " << issue.id << " to " << flags->known << "\n";
    }
    return ExitOk;
  };
}
