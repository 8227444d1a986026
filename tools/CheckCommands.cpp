// The commands that judge or run given files.

#include "tools/Commands.h"

#include "campaign/Bundle.h"
#include "campaign/CheckFiles.h"
#include "campaign/Withdraw.h"
#include "check/Sandbox.h"
#include "compiler/Registration.h"
#include "core/Console.h"
#include "core/Files.h"
#include "report/CaseResults.h"
#include "report/Terminal.h"
#include "sources/CaseFiles.h"

using namespace forall;
namespace json = llvm::json;

static Outcome unreadable(Error error) {
  return Outcome::make(Verdict::BadInput, toString(std::move(error)))
      .at(Stage::Input);
}

Action forall::addCheck(CLI::App &command) {
  struct Flags : CheckFlags {
    std::vector<std::string> paths;
    CheckFilesOptions files;
    bool isForGit = false;
  };
  auto flags = std::make_shared<Flags>();
  command.add_option("PATH", flags->paths, "Case files, folders of them, or -")
      ->required();
  command.add_flag("--expect", flags->files.expects,
                   "Succeed where the verdict is on the case's EXPECT line");
  command.add_option(
      "--out", flags->files.out,
      "Also write findings, junit.xml and report.html to this folder");
  command.add_flag(
      "--git-bisect", flags->isForGit,
      "Exit 125 in place of 2, so that `git bisect run` skips the commit");
  CLI::Option *xfail =
      command
          .add_option("--xfail", flags->files.xfail,
                      "A list of the sections that may fail or go unjudged, "
                      "each with its reason")
          ->check([](const std::string &path) {
            return path.empty() ? "it needs the name of a file" : "";
          })
          ->excludes("--expect");
  command
      .add_flag("--update-xfail", flags->files.updatesXfail,
                "Write that list from this run")
      ->needs(xfail);
  addJobs(command, flags->files.jobs);
  flags->addSchedule(command);
  flags->addFillEmpty(command);
  flags->addAll(command);
  Action check = [flags]() -> Expected<ExitCode> {
    CheckFilesOptions &options = flags->files;
    std::vector<std::string> files, ownOutput;
    if (!options.out.empty())
      ownOutput = {options.out + "/findings"};
    Error error = withdrawVerdict(options.out);
    if (error || (error = flags->get().moveInto(options.check)) ||
        (error = findCaseFiles(flags->paths, ownOutput).moveInto(files)))
      return error;
    options.reading = flags->getFileOptions(options.check);
    options.json = flags->json;
    return checkFiles(files, options);
  };
  return [flags, check]() -> Expected<ExitCode> {
    Expected<ExitCode> code = check();
    if (!flags->isForGit || (code && *code != ExitTrouble))
      return code;
    if (!code)
      consoleErr() << "error: " << toString(code.takeError()) << "\n";
    return ExitSkip;
  };
}

Action forall::addCompare(CLI::App &command) {
  struct Flags : CheckFlags {
    std::string before, after;
    bool expects = false;
  };
  auto flags = std::make_shared<Flags>();
  command.add_option("BEFORE", flags->before, "The original program")
      ->required();
  command.add_option("AFTER", flags->after, "The version to judge")->required();
  command.add_flag("--expect", flags->expects,
                   "Succeed if the verdict is on the EXPECT line of AFTER, or "
                   "else of BEFORE");
  flags->addFillEmpty(command);
  flags->addAll(command);
  return [flags]() -> Expected<ExitCode> {
    CheckOptions options;
    if (Error error = flags->get().moveInto(options))
      return error;
    CaseResults results(options, flags->json, flags->expects);
    std::vector<Case> before, after;
    Error error =
        loadCases(flags->before, options.getReadLimits()).moveInto(before);
    if (error || (error = loadCases(flags->after, options.getReadLimits())
                              .moveInto(after))) {
      results.add(unreadable(std::move(error)), Case{flags->after});
      return results.finish().code;
    }
    if (before.size() != 1 && before.size() != after.size())
      return makeError(strfmt("{0} has {1} sections, but {2} has {3}",
                              before[0].name, before.size(), after[0].name,
                              after.size()));
    auto context = createContext();
    Sandbox sandbox(*context, options);
    for (auto [i, version] : llvm::enumerate(after)) {
      const Case &original = before[i % before.size()];
      results.add(sandbox.compare(original, version), {version, original});
    }
    return results.finish().code;
  };
}

Action forall::addBundle(CLI::App &command) {
  struct Flags : CheckFlags {
    std::vector<std::string> paths;
    BundleOptions bundle;
    std::string executor = "cuda";
  };
  auto flags = std::make_shared<Flags>();
  command.add_option("PATH", flags->paths, "Case files, or folders of them")
      ->required();
  command.add_option("--out", flags->bundle.out, "The folder to write to")
      ->required();
  command
      .add_option("--exec", flags->executor,
                  "The GPUs to compile for: cuda or vulkan")
      ->capture_default_str();
  addJobs(command, flags->bundle.jobs);
  flags->addSchedule(command);
  flags->addBasic(command);
  flags->addTarget(command);
  flags->addTimeout(command);
  return [flags]() -> Expected<ExitCode> {
    BundleOptions &options = flags->bundle;
    options.json = flags->json;
    const auto *info = llvm::find_if(getAllExecutors(), [&](const auto &row) {
      return row.api && getName(row.executor) == flags->executor;
    });
    if (info == getAllExecutors().end())
      return makeError("--exec takes cuda or vulkan here, not '" +
                       flags->executor + "'");
    options.executor = info->executor;
    if (options.out.empty())
      return makeError("--out needs the name of a folder");
    if (Error error = flags->get().moveInto(options.check))
      return error;
    std::vector<std::string> files;
    if (Error error = findCaseFiles(flags->paths).moveInto(files))
      return error;
    return writeBundle(FileSource(files, flags->getFileOptions(options.check)),
                       options);
  };
}

namespace {
struct PrintedOutput {
  std::string function, name, values;
  std::vector<int64_t> shape;
  FORALL_FIELDS(function, name, values, shape)
};

struct RunProgram {
  Case input;
  FORALL_FIELDS(input)

  struct Reply {
    Outcome outcome;
    std::vector<PrintedOutput> outputs;
    FORALL_FIELDS(outcome, outputs)
  };
  Reply serve(CaseRunner &runner) const;
};
} // namespace

RunProgram::Reply RunProgram::serve(CaseRunner &runner) const {
  if (std::optional<Outcome> problem = runner.load(input))
    return {*problem};
  Reply reply{Outcome::make(Verdict::Pass, "").at(Stage::Reference)};
  for (const auto &[function, reference] : runner.getReferences())
    for (const Output &output : reference.execution.outputs)
      reply.outputs.push_back({function, output.name, output.value.print(),
                               ArrayRef(output.value.shape)});
  Outcome &outcome = reply.outcome;
  runner.getOriginal().annotate(outcome);
  // A function that was asked for and cannot run is no success.
  outcome = runner.getOriginal().findLeftOut().value_or(outcome);
  outcome.executed = {Executor::Interp};
  outcome.args = runner.getReferences().front().second.args;
  return reply;
}

static ExitCode runCase(Sandbox &sandbox, const Case &input, bool asJson) {
  AnswerTo<RunProgram> reply =
      sandbox.ask(RunProgram{input}, {.runsWhole = true});
  auto [outcome, outputs] = reply.value_or(RunProgram::Reply{reply.death});
  llvm::raw_ostream &os = consoleOut();
  if (asJson) {
    json::Object object =
        toResultJSON(*sandbox.getOptions().target, input, outcome);
    json::Array list;
    for (const PrintedOutput &output : outputs)
      list.push_back(json::Object{{"function", jsonText(output.function)},
                                  {"name", output.name},
                                  {"shape", output.shape},
                                  {"values", output.values}});
    object["outputs"] = std::move(list);
    os << json::Value(std::move(object)) << "\n";
    return getExitCode(outcome.getVerdict());
  }
  if (!outcome.is<Passed>())
    os << input.getLabel() << ": " << summarize(outcome) << "\n";
  else
    os << (input.section ? "// " + input.getLabel() + "\n" : "")
       << "// ARGS: " << outcome.args << "\n";
  for (const PrintedOutput &output : outputs)
    os << "@" << output.function << " " << output.name << ", shape "
       << json::Value(output.shape) << ":\n"
       << output.values << "\n";
  printDiagnostics(os, outcome, input);
  return getExitCode(outcome.getVerdict());
}

Action forall::addRun(CLI::App &command) {
  struct Flags : CheckFlags {
    std::string file;
  };
  auto flags = std::make_shared<Flags>();
  command.add_option("FILE", flags->file, "A program, or - for standard input")
      ->required();
  flags->addFillEmpty(command);
  flags->addBasic(command);
  return [flags]() -> Expected<ExitCode> {
    CheckOptions options;
    std::vector<Case> sections;
    if (Error error = flags->get().moveInto(options))
      return error;
    if (Error error =
            loadCases(flags->file, options.getReadLimits()).moveInto(sections))
      return error;
    auto context = createContext();
    Sandbox sandbox(*context, options);
    ExitCode code = ExitOk;
    for (const Case &input : sections)
      code = combine(code, runCase(sandbox, input, flags->json));
    return code;
  };
}
