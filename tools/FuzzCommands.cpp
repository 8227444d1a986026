// The commands that generate cases.

#include "tools/Commands.h"

#include "campaign/Gate.h"
#include "campaign/Withdraw.h"
#include "compiler/Registration.h"
#include "core/Console.h"
#include "core/Files.h"
#include "report/RunText.h"
#include "sources/CaseFiles.h"
#include "store/KnownIssueFile.h"
#include "store/Merge.h"
#include "tools/AimFlags.h"
#include "triage/StockTools.h"

#include "llvm/ADT/StringExtras.h"

#include <random>

using namespace forall;

static constexpr const char *kSeedsHelp =
    "Seeds: tests to mutate. Without --family, only mutants of these are run";

Action forall::addGen(CLI::App &command) {
  struct Flags : SourceFlags {
    uint64_t cases = 100;
    std::string out;
    CheckFlags check;
    AimFlags aim;
  };
  auto flags = std::make_shared<Flags>();
  flags->add(command);
  flags->aim.add(command, kSeedsHelp);
  flags->check.addTarget(command);
  command.add_option("--cases", flags->cases, "How many")
      ->transform(wholeNumber(1))
      ->capture_default_str();
  command.add_option("--out", flags->out, "The folder to write to")->required();
  return [flags]() -> Expected<ExitCode> {
    CampaignOptions options;
    Error error = flags->check.get().moveInto(options.check);
    if (error ||
        (error =
             flags->get(options.check.target.get()).moveInto(options.source)) ||
        (error = flags->aim.aimAtSeeds(options, flags->namesFamilies())))
      return error;
    std::unique_ptr<mlir::MLIRContext> context = createContext();
    Sandbox sandbox(*context, options.check);
    uint64_t numWritten = 0;
    for (uint64_t index = 0; index < flags->cases; ++index) {
      SourcedCase made =
          options.aim.makeCases(sandbox, options.source, Draw{index}).front();
      if (made.input.text.empty())
        continue;
      if ((error = writeFile(
               strfmt("{0}/{1}-{2}.mlir", flags->out,
                      llvm::format("%06llu", index), made.getFamily()),
               made.origin
                   ? made.input.text
                   : strfmt("// FEATURES: {0}\n", joined(made.features)) +
                         writeWithRunLine(made.input, options.check))))
        return error;
      ++numWritten;
    }
    consoleOut() << "wrote " << numWritten << " cases to " << flags->out
                 << "\n";
    return ExitOk;
  };
}

Action forall::addDecode(CLI::App &command) {
  auto file = std::make_shared<std::string>();
  command
      .add_option("FILE", *file,
                  "An artifact or corpus file of fuzz-pair or fuzz-upstream")
      ->required();
  return [file]() -> Expected<ExitCode> {
    Expected<std::string> bytes = readFile(*file);
    if (!bytes)
      return bytes.takeError();
    ArrayRef<uint8_t> input = llvm::arrayRefFromStringRef(*bytes);
    llvm::outs() << (isMutantInput(input) ? *bytes : decode(input).text);
    return ExitOk;
  };
}

static Error parseShard(StringRef text, CampaignOptions &options) {
  auto [shard, count] = text.split('/');
  if (!llvm::to_integer(shard, options.shard, 10) ||
      !llvm::to_integer(count, options.numShards, 10) ||
      options.shard >= options.numShards || options.numShards > UINT32_MAX)
    return makeError("--shard takes I/N with I from 0 to N-1, not '" + text +
                     "'");
  return Error::success();
}

namespace {
/// What `fuzz` and `gate` share: which cases, how many, and where results go.
struct RunFlags {
  void add(CLI::App &command, uint64_t leastCases);
  /// `baseline` is a second target that has to take the cases.
  Expected<CampaignOptions> get(const Target *baseline = nullptr) const;

  SourceFlags source;
  AimFlags aim;
  CheckFlags check;
  std::optional<uint64_t> cases;
  std::optional<std::string> time;
  std::string out, defaultTime;
  unsigned jobs = 1;
};
} // namespace

void RunFlags::add(CLI::App &command, uint64_t leastCases) {
  source.add(command);
  command.add_option("--cases", cases, "Stop after this many generated cases")
      ->transform(wholeNumber(leastCases));
  command.add_option("--time", time,
                     "Stop generating after this long, such as 90s or 2h; " +
                         defaultTime + " if there is no --cases");
  addJobs(command, jobs);
  command.add_option("--out", out, "The folder to write to")
      ->capture_default_str();
}

Expected<CampaignOptions> RunFlags::get(const Target *baseline) const {
  CampaignOptions options{.cases = cases.value_or(UINT64_MAX),
                          .jobs = jobs,
                          .out = out,
                          .json = check.json};
  if (out.empty())
    return makeError("--out needs the name of a folder");
  if (time || !cases)
    if (Error error =
            parseDuration(time.value_or(defaultTime), options.seconds))
      return error;
  if (Error error = check.get().moveInto(options.check))
    return error;
  options.check.mayLoadLibrary = true;
  SmallVector<const Target *> targets = {options.check.target.get()};
  if (baseline)
    targets.push_back(baseline);
  if (Error error = source.get(targets).moveInto(options.source))
    return error;
  options.isSeedFree = !source.seed;
  options.source.seed = source.seed.value_or(std::random_device()());
  return options;
}

Action forall::addFuzz(CLI::App &command) {
  struct Flags : RunFlags {
    std::string shard = "0/1", reference;
    KnownFlags known;
    bool isGuided = false;
  };
  auto flags = std::make_shared<Flags>();
  flags->out = "forall-fuzz-out";
  flags->defaultTime = "60s";
  flags->check.maySample = true;
  flags->aim.add(command, kSeedsHelp);
  flags->add(command, /*leastCases=*/1);
  command.add_flag(
      "--coverage", flags->isGuided,
      "Keep and mutate the cases that reach new code of the compiler");
  command.add_option("--shard", flags->shard,
                     "I/N: take only every Nth case, from number I");
  flags->known.add(command);
  command.add_option(
      "--reference", flags->reference,
      "A build without your change: a known issue has to show there too. For "
      "an mlir-opt that is no older than the linked MLIR, that is the default");
  flags->check.addAll(command);
  return [flags]() -> Expected<ExitCode> {
    CampaignOptions options;
    if (Error error = withdrawVerdict(flags->out))
      return error;
    if (Error error = flags->get().moveInto(options))
      return error;
    if (Error error = parseShard(flags->shard, options))
      return error;
    if (Error error =
            flags->known.get(options.check.maxFileSize).moveInto(options.known))
      return error;
    const Target &target = *options.check.target;
    if (!flags->reference.empty()) {
      if (Error error =
              openTarget(flags->reference).moveInto(options.reference))
        return error;
    } else if (!target.capabilities.isOwnMlir &&
               llvm::isDigit(target.version[0]) &&
               StringRef(target.version).compare_numeric(getLinkedVersion()) >=
                   0) {
      options.reference = getLinkedTarget();
    }
    options.isGuided = flags->isGuided;
    if (Error error =
            flags->aim.aimAtSeeds(options, flags->source.namesFamilies()))
      return error;
    return runCampaign(std::move(options));
  };
}

Action forall::addGate(CLI::App &command) {
  struct Flags : RunFlags {
    std::string baseline;
    std::optional<std::string> revision;
    bool failsOnLost = false, failsOnUnchanged = false;
  };
  auto flags = std::make_shared<Flags>();
  flags->out = "forall-gate-out";
  flags->defaultTime = "30s";
  command
      .add_option("--baseline", flags->baseline,
                  "The compiler before the change: linked, or an *-opt tool")
      ->required();
  command.add_option("--candidate", flags->check.target, "The one after it")
      ->required();
  flags->aim.add(command, "Tests to run as well, and to mutate");
  command.add_option_function<std::string>(
      "--changed", [flags](const std::string &text) { flags->revision = text; },
      "Add the tests that differ from this git revision, and the tests of each "
      "pass whose source has changed since");
  command.add_flag(
      "--fail-on-lost", flags->failsOnLost,
      "Also fail if the candidate declines what the baseline does");
  command.add_flag("--fail-on-unchanged", flags->failsOnUnchanged,
                   "Exit 2 if both sides produce the same IR for every case");
  flags->add(command, /*leastCases=*/0);
  flags->check.addBasic(command);
  flags->check.addTimeout(command);
  flags->check.addExecution(command);
  return [flags]() -> Expected<ExitCode> {
    if (Error error = withdrawVerdict(flags->out))
      return error;
    GateOptions options;
    options.failsOnLost = flags->failsOnLost;
    options.failsOnUnchanged = flags->failsOnUnchanged;
    if (flags->revision) {
      Patch &patch = options.patch;
      if (Error error = Patch::read(*flags->revision).moveInto(patch))
        return error;
      consoleErr() << "tests that differ from " << *flags->revision << ": "
                   << patch.changedTests.size() << "\n";
      if (!patch.passes.empty())
        consoleErr() << strfmt(
            "changed passes: {0}; further tests of those: {1}\n",
            joined(patch.passes), patch.testsOfPasses.size());
      flags->aim.addTestsOf(patch);
    }
    if (Error error = openTarget(flags->baseline).moveInto(options.baseline))
      return error;
    if (Error error =
            flags->get(options.baseline.get()).moveInto(options.campaign))
      return error;
    if (Error error = flags->aim.readFiles(options.campaign, /*isQuiet=*/false)
                          .moveInto(options.stored))
      return error;
    options.unreadable = options.stored.takeUnreadable();
    for (const std::string &problem : options.unreadable)
      consoleErr() << "error: " << problem << "\n";
    if (Error error = flags->aim.aim(options.campaign, options.stored,
                                     /*needsSeeds=*/false))
      return error;
    return runGate(options);
  };
}

Action forall::addMerge(CLI::App &command) {
  struct Flags {
    std::vector<std::string> folders;
    std::string out;
    bool json = false, judges = false;
  };
  auto flags = std::make_shared<Flags>();
  command
      .add_option("DIR", flags->folders, "Folders of `fuzz` runs, or of merges")
      ->required();
  command.add_option("--out", flags->out, "The folder to write to")->required();
  command.add_flag("--json", flags->json, "Print the summary as JSON");
  command.add_flag(
      "--verdict", flags->judges,
      "Exit as the runs did, and with 2 if a shard is missing or unfinished");
  return [flags]() -> Expected<ExitCode> {
    if (flags->out.empty())
      return makeError("--out needs the name of a folder");
    Expected<Merged> merged = mergeRuns(flags->folders, flags->out);
    if (!merged) {
      llvm::consumeError(withdrawVerdict(flags->out));
      return merged.takeError();
    }
    if (flags->json)
      consoleOut() << toJsonLine(merged->summary.toJSON()) << "\n";
    else
      printRun(consoleOut(), merged->summary, merged->findings, flags->out);
    for (const std::string &gap : merged->summary.tally.notJudged)
      consoleErr() << "warning: " << gap << "\n";
    return flags->judges ? merged->summary.tally.code : ExitOk;
  };
}
