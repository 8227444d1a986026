// The commands that judge or run given files.

#include "tools/Commands.h"

#include "campaign/Bundle.h"
#include "check/Sandbox.h"
#include "compiler/Registration.h"
#include "core/Files.h"
#include "report/Terminal.h"
#include "sources/CaseFiles.h"

using namespace forall;
namespace json = llvm::json;

namespace {
/// Prints outcomes, and sums them up.
class Results {
public:
  Results(const Target &target, bool asJson, bool expects)
      : target(target), asJson(asJson), expects(expects) {}

  /// `sources` starts with the file whose EXPECT line counts.
  void add(const Outcome &outcome, ArrayRef<Case> sources);
  ExitCode finish() const;

private:
  const Target &target;
  bool asJson, expects;
  ExitCode code = ExitOk;
  std::map<Verdict, unsigned> counts;
  unsigned total = 0, unexpected = 0;
};
} // namespace

void Results::add(const Outcome &outcome, ArrayRef<Case> sources) {
  const Case &subject = sources.front();
  Directives directives = llvm::expectedToOptional(subject.parseDirectives())
                              .value_or(Directives());
  ExitCode own = getExitCode(outcome.verdict);
  bool hasExpectation = expects && !directives.expect.empty();
  bool isExpected =
      hasExpectation && llvm::is_contained(directives.expect, outcome.verdict);
  std::string wanted = joinNames(directives.expect, " or ");
  if (hasExpectation)
    own = isExpected ? ExitOk : own == ExitOk ? ExitFailure : own;
  code = combine(code, own);
  ++counts[outcome.verdict];
  ++total;
  unexpected += hasExpectation && !isExpected;

  llvm::raw_ostream &os = llvm::outs();
  if (asJson) {
    json::Object object = toResultJSON(target, subject, outcome);
    if (hasExpectation) {
      object["expected"] = directives.expect;
      object["as_expected"] = isExpected;
    }
    os << json::Value(std::move(object)) << "\n";
  } else {
    os << subject.getLabel() << ": " << summarize(outcome);
    if (expects)
      os << (isExpected       ? ", as expected"
             : hasExpectation ? ", but expected " + wanted
                              : ", with no EXPECT line");
    os << "\n";
    if (!isExpected)
      printDiagnostics(os, outcome, sources);
    // Sizes and scalars that were searched for are worth knowing.
    if (!isExpected &&
        llvm::none_of(outcome.notes,
                      [](const Remark &note) {
                        return StringRef(note.text).contains("ran with ARGS");
                      }) &&
        outcome.args.find_first_not_of("_, ") != std::string::npos &&
        outcome.args !=
            joined(directives.args.value_or(std::vector<std::string>())))
      os << "note: ran with ARGS: " << outcome.args << "\n";
  }
  os.flush();
}

ExitCode Results::finish() const {
  if (total > 1) {
    SmallVector<std::string> parts;
    for (auto [verdict, count] : counts)
      parts.push_back(strfmt("{0} {1}", count, getName(verdict)));
    (asJson ? llvm::errs() : llvm::outs())
        << total << " cases: " << joined(parts)
        << (expects ? strfmt("; {0} not as expected\n", unexpected) : "\n");
  }
  return code;
}

static Outcome unreadable(Error error) {
  return Outcome::make(Verdict::BadInput, toString(std::move(error)))
      .at("input");
}

Action forall::addCheck(CLI::App &command) {
  struct Flags : CheckFlags {
    std::vector<std::string> paths;
    bool expects = false;
  };
  auto flags = std::make_shared<Flags>();
  command.add_option("PATH", flags->paths, "Case files, folders of them, or -")
      ->required();
  command.add_flag("--expect", flags->expects,
                   "Succeed where the verdict is on the case's EXPECT line");
  flags->addSchedule(command);
  flags->addFillEmpty(command);
  flags->addAll(command);
  return [flags]() -> Expected<ExitCode> {
    CheckOptions options;
    std::vector<std::string> files;
    if (Error error = flags->get().moveInto(options))
      return error;
    if (Error error = findCaseFiles(flags->paths).moveInto(files))
      return error;
    auto context = createContext();
    std::optional<Sandbox> sandbox(std::in_place, *context, options);
    Results results(*options.target, flags->json, flags->expects);
    std::vector<Case> batch;
    auto flush = [&] {
      for (auto [input, outcome] :
           llvm::zip_equal(batch, sandbox->checkAll(batch)))
        results.add(outcome, {input, options.script.value_or(Case())});
      batch.clear();
    };
    for (const std::string &path : files) {
      Expected<Case> file = loadText(path, options);
      if (!file) {
        flush();
        results.add(unreadable(file.takeError()), Case{path});
        continue;
      }
      if (std::string pipeline = choosePipeline(options, *file);
          pipeline != sandbox->getOptions().pipeline) {
        flush();
        CheckOptions own = options;
        own.pipeline = std::move(pipeline);
        sandbox.emplace(*context, std::move(own));
      }
      for (Case &section : file->split()) {
        batch.push_back(std::move(section));
        if (batch.size() >= sandbox->getBatchSize())
          flush();
      }
    }
    flush();
    return results.finish();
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
                   "Succeed if the verdict is on the EXPECT line of AFTER");
  flags->addFillEmpty(command);
  flags->addAll(command);
  return [flags]() -> Expected<ExitCode> {
    CheckOptions options;
    if (Error error = flags->get().moveInto(options))
      return error;
    Results results(*options.target, flags->json, flags->expects);
    std::vector<Case> before, after;
    Error error = loadCases(flags->before, options).moveInto(before);
    if (error || (error = loadCases(flags->after, options).moveInto(after))) {
      results.add(unreadable(std::move(error)), Case{flags->after});
      return results.finish();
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
    return results.finish();
  };
}

Action forall::addBundle(CLI::App &command) {
  struct Flags : CheckFlags {
    std::vector<std::string> paths;
    BundleOptions bundle;
  };
  auto flags = std::make_shared<Flags>();
  command.add_option("PATH", flags->paths, "Case files, or folders of them")
      ->required();
  command.add_option("--out", flags->bundle.out, "The folder to write to")
      ->required();
  addJobs(command, flags->bundle.jobs);
  flags->addSchedule(command);
  flags->addBasic(command);
  flags->addTarget(command);
  flags->addTimeout(command);
  return [flags]() -> Expected<ExitCode> {
    BundleOptions &options = flags->bundle;
    options.json = flags->json;
    if (options.out.empty())
      return makeError("--out needs the name of a folder");
    if (Error error = flags->get().moveInto(options.check))
      return error;
    if (Error error = findCaseFiles(flags->paths).moveInto(options.files))
      return error;
    return writeBundle(options);
  };
}

/// Runs in the child. Gives an outcome, and the outputs if there are any.
static json::Value runProgram(CaseRunner &runner, const Case &input,
                              const json::Value &) {
  Outcome outcome = Outcome::make(Verdict::Pass, "");
  outcome.stage = "reference";
  json::Array outputs;
  if (std::optional<Outcome> problem = runner.load(input))
    return json::Object{{"outcome", *problem}, {"outputs", std::move(outputs)}};
  for (const auto &[function, reference] : runner.getReferences())
    for (const Output &output : reference.execution.outputs)
      outputs.push_back(json::Object{{"function", jsonText(function)},
                                     {"name", output.name},
                                     {"shape", json::Array(output.value.shape)},
                                     {"values", output.value.print()}});
  runner.getOriginal().annotate(outcome);
  // A function that was asked for and cannot run is no success.
  outcome = runner.getOriginal().findLeftOut().value_or(outcome);
  outcome.executed = {"interp"};
  outcome.args = runner.getReferences().front().second.args;
  return json::Object{{"outcome", outcome}, {"outputs", std::move(outputs)}};
}

static ExitCode runCase(Sandbox &sandbox, const Case &input, bool asJson) {
  Outcome outcome;
  json::Array outputs;
  if (auto answer = sandbox.ask(runProgram, input, nullptr, &outcome)) {
    json::Path::Root root;
    fromJSON(*answer->getAsObject()->get("outcome"), outcome, root);
    outputs = std::move(*answer->getAsObject()->getArray("outputs"));
  }
  llvm::raw_ostream &os = llvm::outs();
  if (asJson) {
    json::Object object =
        toResultJSON(*sandbox.getOptions().target, input, outcome);
    object["outputs"] = std::move(outputs);
    os << json::Value(std::move(object)) << "\n";
    return getExitCode(outcome.verdict);
  }
  if (outcome.verdict != Verdict::Pass)
    os << input.getLabel() << ": " << summarize(outcome) << "\n";
  else
    os << (input.section ? "// " + input.getLabel() + "\n" : "")
       << "// ARGS: " << outcome.args << "\n";
  for (const json::Value &output : outputs) {
    const json::Object &fields = *output.getAsObject();
    os << "@" << *fields.getString("function") << " "
       << *fields.getString("name") << ", shape " << *fields.get("shape")
       << ":\n"
       << *fields.getString("values") << "\n";
  }
  printDiagnostics(os, outcome, input);
  return getExitCode(outcome.verdict);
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
    if (Error error = loadCases(flags->file, options).moveInto(sections))
      return error;
    auto context = createContext();
    Sandbox sandbox(*context, options);
    ExitCode code = ExitOk;
    for (const Case &input : sections)
      code = combine(code, runCase(sandbox, input, flags->json));
    return code;
  };
}
