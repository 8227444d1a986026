// The command that finds where, in a row of compilers, a verdict changes.

#include "compiler/Registration.h"
#include "core/Console.h"
#include "core/Files.h"
#include "report/SectionResult.h"
#include "report/Terminal.h"
#include "tools/Commands.h"
#include "triage/Confirm.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace forall;

namespace json = llvm::json;

namespace {
struct BisectFlags : CheckFlags {
  std::string file;
  std::vector<std::string> tools;
};
} // namespace

/// The gravest outcome of any section and RUN line of the file.
static Expected<Outcome> checkWith(BisectFlags flags, StringRef tool) {
  flags.target = tool;
  CheckOptions options;
  if (Error error = flags.get().moveInto(options))
    return error;
  FileSource file(flags.file, flags.getFileOptions(options));
  if (Error error = file.checkAllWereRead())
    return error;
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Sandbox sandbox(*context, options);
  SectionResult all;
  for (uint64_t number : llvm::seq(file.size())) {
    Case input = file.get(number).input;
    Outcome outcome = sandbox.probeAfresh(input);
    // A use of freed memory may pass by luck.
    if (llvm::SaveAndRestore heap(sandbox.poisonFreedMemory, true);
        getExitCode(outcome.verdict) == ExitOk)
      if (Outcome poisoned = sandbox.probeAfresh(input);
          isFailure(poisoned.verdict))
        outcome = std::move(poisoned);
    all.runs.push_back({.outcome = std::move(outcome)});
  }
  return all.getGravest().outcome;
}

/// The last of `verdicts` before a change, and the first after it. One that is
/// no judgement is passed over. A bug may show as a crash in one release and as
/// invalid IR in the next, so a change to or from failing comes first.
static std::optional<std::pair<size_t, size_t>>
findChange(ArrayRef<Verdict> verdicts) {
  auto judged =
      llvm::filter_to_vector(llvm::seq(verdicts.size()), [&](size_t i) {
        return getExitCode(verdicts[i]) != ExitTrouble;
      });
  for (bool isMajor : {true, false})
    for (size_t i = 1; i < judged.size(); ++i)
      if (Verdict before = verdicts[judged[i - 1]], after = verdicts[judged[i]];
          isMajor ? isFailure(before) != isFailure(after) : before != after)
        return std::pair(judged[i - 1], judged[i]);
  return std::nullopt;
}

static Expected<ExitCode> bisect(const BisectFlags &flags) {
  if (flags.file == "-")
    return makeError(
        "bisect reads its case once for each tool, so it needs a file");
  SmallVector<Verdict> verdicts;
  json::Array tried;
  for (const std::string &tool : flags.tools) {
    Expected<Outcome> outcome = checkWith(flags, tool);
    if (!outcome)
      return outcome.takeError();
    verdicts.push_back(outcome->verdict);
    tried.push_back(json::Object{{"tool", jsonText(tool)},
                                 {"verdict", outcome->verdict},
                                 {"message", jsonText(outcome->message.text)}});
    if (!flags.json)
      consoleOut() << tool << ": " << getName(outcome->verdict)
                   << (getExitCode(outcome->verdict) == ExitTrouble
                           ? ", and so passed over: " + outcome->message.text
                           : "")
                   << "\n";
  }
  std::optional<std::pair<size_t, size_t>> change = findChange(verdicts);
  if (flags.json)
    consoleOut() << json::Value(json::Object{
                        {"file", jsonText(flags.file)},
                        {"tools", std::move(tried)},
                        {"first_change",
                         change ? jsonText(flags.tools[change->second])
                                : nullptr}})
                 << "\n";
  if (!change)
    return makeError(
        "the verdict is the same on every tool that can judge the case");
  if (!flags.json)
    consoleOut() << strfmt("the verdict changes from {0} to {1} at {2}\n",
                           getName(verdicts[change->first]),
                           getName(verdicts[change->second]),
                           flags.tools[change->second]);
  return ExitOk;
}

Action forall::addBisect(CLI::App &command) {
  auto flags = std::make_shared<BisectFlags>();
  command.add_option("CASE", flags->file, "A case file")->required();
  command
      .add_option("TOOL", flags->tools,
                  "Compilers in order, each linked or an *-opt tool")
      ->required()
      ->expected(2, -1);
  flags->addSchedule(command);
  flags->addBasic(command);
  flags->addTimeout(command);
  flags->addExecution(command);
  return [flags] { return bisect(*flags); };
}
