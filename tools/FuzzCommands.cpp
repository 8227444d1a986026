// The commands that generate cases.

#include "tools/Commands.h"

#include "campaign/Campaign.h"
#include "core/Files.h"

#include "llvm/ADT/StringExtras.h"

#include <random>

using namespace forall;

Action forall::addGen(CLI::App &command) {
  struct Flags : SourceFlags {
    uint64_t cases = 100;
    std::string out;
  };
  auto flags = std::make_shared<Flags>();
  flags->add(command);
  command.add_option("--cases", flags->cases, "How many")
      ->transform(wholeNumber(1))
      ->capture_default_str();
  command.add_option("--out", flags->out, "The folder to write to")->required();
  return [flags]() -> Expected<ExitCode> {
    std::vector<const Family *> families;
    if (Error error = flags->getFamilies().moveInto(families))
      return error;
    for (uint64_t index = 0; index < flags->cases; ++index) {
      Generated made =
          generate(families, flags->seed.value_or(0), index, flags->fault);
      if (Error error = writeFile(strfmt("{0}/{1}-{2}.mlir", flags->out,
                                         llvm::format("%06llu", index),
                                         made.family->name),
                                  made.text))
        return error;
    }
    llvm::outs() << "wrote " << flags->cases << " cases to " << flags->out
                 << "\n";
    return ExitOk;
  };
}

static Error parseDuration(StringRef text, double &seconds) {
  StringRef number = text.rtrim("smh"), unit = text.substr(number.size());
  if (unit.size() > 1 || !llvm::to_float(number, seconds) || !(seconds > 0))
    return makeError("--time takes a duration such as 90s, 10m or 2h, not '" +
                     text + "'");
  seconds *= unit == "h" ? 3600 : unit == "m" ? 60 : 1;
  return Error::success();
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
struct FuzzFlags {
  Expected<CampaignOptions> get() const;

  SourceFlags source;
  CheckFlags check;
  std::optional<uint64_t> cases;
  std::optional<std::string> time;
  std::string shard = "0/1", out = "forall-fuzz-out",
              known = KnownIssues::findDefault();
  unsigned jobs = 1;
  bool noKnown = false;
};
} // namespace

Expected<CampaignOptions> FuzzFlags::get() const {
  CampaignOptions options{.fault = source.fault,
                          .seed = source.seed.value_or(std::random_device()()),
                          .cases = cases.value_or(UINT64_MAX),
                          .jobs = jobs,
                          .out = out,
                          .json = check.json};
  if (out.empty())
    return makeError("--out needs the name of a folder");
  if (Error error = check.get().moveInto(options.check))
    return error;
  if (Error error = source.getFamilies().moveInto(options.families))
    return error;
  if (Error error = parseShard(shard, options))
    return error;
  if (time || !cases)
    if (Error error = parseDuration(time.value_or("60s"), options.seconds))
      return error;
  if (!noKnown)
    if (Error error = KnownIssues::load(known).moveInto(options.known))
      return error;
  return options;
}

Action forall::addFuzz(CLI::App &command) {
  auto flags = std::make_shared<FuzzFlags>();
  flags->source.add(command);
  command.add_option("--cases", flags->cases, "Stop after this many cases")
      ->transform(wholeNumber(1));
  command.add_option(
      "--time", flags->time,
      "Stop after this long, such as 90s or 2h; 60s if there is no --cases");
  addJobs(command, flags->jobs);
  command.add_option("--out", flags->out, "The folder to write to")
      ->capture_default_str();
  command.add_option("--shard", flags->shard,
                     "I/N: take only every Nth case, from number I");
  CLI::Option *known =
      command.add_option("--known", flags->known, "The list of known issues");
  command
      .add_flag("--no-known", flags->noKnown,
                "Report known issues as findings too")
      ->excludes(known);
  flags->check.addAll(command);
  return [flags]() -> Expected<ExitCode> {
    Expected<CampaignOptions> options = flags->get();
    if (!options)
      return options.takeError();
    return runCampaign(std::move(*options));
  };
}
