#include "tools/Commands.h"

#include "store/KnownIssueFile.h"

#include "check/Devices.h"
#include "compiler/Faults.h"
#include "core/Console.h"
#include "sources/CaseFiles.h"
#include "targets/external/Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"

using namespace forall;

CLI::Validator forall::wholeNumber(uint64_t least, uint64_t most) {
  return {[=](std::string &text) {
            uint64_t value = 0;
            if (!llvm::to_integer(text, value, 10) || value < least ||
                value > most)
              return most >= INT64_MAX
                         ? strfmt("'{0}' is not a whole number from {1} up",
                                  text, least)
                         : strfmt("'{0}' is not a whole number from {1} to {2}",
                                  text, least, most);
            // Leading zeros would make it octal.
            text = std::to_string(value);
            return std::string();
          },
          ""};
}

void KnownFlags::add(CLI::App &command) {
  path = findShippedKnownIssues();
  CLI::Option *known =
      command.add_option("--known", path, "The list of known issues");
  command.add_flag("--no-known", isOff, "Report known issues as findings too")
      ->excludes(known);
}

Expected<KnownIssues> KnownFlags::get(int64_t maxFileSize) const {
  return isOff ? KnownIssues() : loadKnownIssues(path, maxFileSize);
}

Error forall::parseDuration(StringRef text, double &seconds) {
  StringRef number = text.rtrim("smh"), unit = text.substr(number.size());
  if (unit.size() > 1 || !llvm::to_float(number, seconds) || !(seconds > 0))
    return makeError("--time takes a duration such as 90s, 10m or 2h, not '" +
                     text + "'");
  seconds *= unit == "h" ? 3600 : unit == "m" ? 60 : 1;
  return Error::success();
}

void forall::addJobs(CLI::App &command, unsigned &jobs) {
  jobs = llvm::hardware_concurrency().compute_thread_count();
  command
      .add_option("--jobs", jobs, "Processes to use; one per core by default")
      ->transform(wholeNumber(1, 1024));
}

void CheckFlags::addBasic(CLI::App &command) {
  command.add_flag("--json", json, "Print JSON, one object per line");
  Limits &limits = options.limits;
  auto addLimit = [&](const char *name, int64_t &limit, const char *help) {
    command.add_option(name, limit, help)
        ->transform(wholeNumber(1))
        ->capture_default_str()
        ->group("Limits");
  };
  addLimit("--max-file-size", options.maxFileSize, "Bytes of one input file");
  addLimit("--max-depth", options.maxDepth,
           "Nesting of regions and other brackets");
  addLimit("--max-steps", limits.steps, "Interpreter steps in one run");
  addLimit(
      "--max-proof-steps", limits.proofSteps,
      "A program that takes more interpreter steps is tested, and not proved");
  addLimit("--max-elements", limits.elements, "Elements of one tensor");
  addLimit("--max-whole-elements", limits.wholeElements,
           "Of a tensor with more elements, only a sample is computed");
  addLimit("--max-workers,--max-threads", limits.workers,
           "Threads or iterations of one parallel loop");
}

void CheckFlags::addTarget(CLI::App &command) {
  command
      .add_option(
          "--target", target,
          "The compiler under test: linked, or the path of an *-opt tool")
      ->capture_default_str();
}

void CheckFlags::addTimeout(CLI::App &command) {
  forall::addTimeout(
      command, options.timeout,
      "Seconds after which the compiler, or a kernel, counts as hung");
}

void forall::addTimeout(CLI::App &command, double &seconds, const char *help) {
  command.add_option("--timeout", seconds, help)
      ->check(CLI::Range(0.01, 1e6).description(""))
      ->capture_default_str()
      ->group("Limits");
}

void CheckFlags::addAll(CLI::App &command) {
  addBasic(command);
  addTarget(command);
  addTimeout(command);
  addExecution(command);
}

void CheckFlags::addExecution(CLI::App &command) {
  exec = "auto";
  command
      .add_option("--exec", exec,
                  "How to execute: auto, or a comma list from `list executors`")
      ->capture_default_str();
  command.add_flag("--sanitize", sanitizes,
                   "Ask compute-sanitizer about each failure under cuda");
}

void CheckFlags::addFillEmpty(CLI::App &command) {
  command.add_flag(
      "--fill-empty", options.fillsEmpty,
      "Give tensor.empty fixed contents where outputs depend on them");
}

void CheckFlags::addSchedule(CLI::App &command) {
  CLI::Option *file =
      command.add_option("--script", script, "Use the schedule in this file");
  command
      .add_option("--pass-pipeline", pipeline,
                  "Apply these passes in place of a schedule")
      ->excludes(file);
}

Expected<CheckOptions> CheckFlags::get() const {
  CheckOptions result = options;
  if (Error error = openTarget(target).moveInto(result.target))
    return error;
  if (Error error = Executors::parse(exec).moveInto(result.executors))
    return error;
  Executors &executors = result.executors;
  auto warnings = executors.openGpus(options.timeout, maySample);
  if (!warnings)
    return makeError(
        toString(warnings.takeError()) +
        (executors.isAuto ? "; to do without it, give --exec interp,sim" : ""));
  for (const std::string &warning : *warnings)
    consoleErr() << "warning: not using " << warning << "\n";
  if (sanitizes && !executors.has(Executor::Cuda))
    return makeError("--sanitize needs a GPU, and cuda in --exec");
  if ((executors.sanitizes = sanitizes))
    executors.getGpus(Executor::Cuda).testSanitizer();
  if (!script.empty())
    if (Error error =
            loadText(script, result.getReadLimits()).moveInto(result.script))
      return error;
  if (result.script && result.script->split().size() > 1)
    return makeError("--script needs one schedule, but " + script +
                     " has several sections");
  return result;
}

void SourceFlags::add(CLI::App &command) {
  command
      .add_option(
          "--seed", seed,
          "Decides all the cases. By default 0 for gen, and otherwise random")
      ->transform(wholeNumber(0, UINT64_MAX));
  command
      .add_option("--family", families,
                  "Only these families; see `list families`")
      ->delimiter(',');
  command
      .add_option("--warp-size", warpSize, "The lanes of a warp in the cases")
      ->check(CLI::IsMember({4, 8, 16, 32, 64, 128}))
      ->capture_default_str();
  command.add_option("--inject", fault,
                     "End each schedule with this fault; see `list faults`");
}

/// The words that mark a model which `target` cannot compile.
static std::vector<std::string> findLacksOfCompiler(const Target &target) {
  if (target.toolchain.compiler.empty())
    return {kIreeCompile.str()};
  std::string help =
      Tool{target.toolchain.compiler}.runOnce({"--help-hidden"}, "").output;
  std::vector<std::string> words;
  for (StringRef flag : gen::listModelFlags())
    if (!StringRef(help).contains(flag))
      words.push_back(flag.str());
  return words;
}

Expected<Source> SourceFlags::get(ArrayRef<const Target *> targets) const {
  const Fault *injected = findFault(fault);
  if (!fault.empty() && !injected)
    return makeError(
        "there is no fault '" + fault + "'; the faults are " +
        joined(llvm::map_range(getFaults(), std::mem_fn(&Fault::name))));
  for (const std::string &name : families)
    if (!findFamily(name))
      return makeError("there is no family '" + name + "'; the families are " +
                       joined(llvm::map_range(forall::getFamilies(),
                                              std::mem_fn(&Family::name))));
  Source source{.seed = seed.value_or(0), .fault = fault, .warpSize = warpSize};
  for (const Family &family : forall::getFamilies())
    if (families.empty()
            ? !family.isSlow && (!injected || injected->family == family.name)
            : llvm::is_contained(families, family.name))
      source.families.push_back(&family);
  for (const Target *target : targets) {
    llvm::append_range(source.avoids, target->lacks);
    if (source.hasSlowFamily())
      llvm::append_range(source.avoids, findLacksOfCompiler(*target));
  }
  std::vector<const Family *> dropped = source.dropUnsupported();
  std::string names =
      joined(llvm::map_range(dropped, std::mem_fn(&Family::name)));
  if (!dropped.empty() && (source.families.empty() || !families.empty()))
    return makeError(
        "the target lacks the ops or passes for: " + names +
        (fault.empty() ? "; see --target" : ", with an injected fault"));
  // That the linked MLIR lacks IREE's passes is no news.
  if (!dropped.empty() && llvm::any_of(targets, [](const Target *target) {
        return !target->capabilities.isOwnMlir;
      }))
    consoleErr() << "note: the target lacks what these families of generated "
                    "programs need: "
                 << names << "\n";
  return source;
}
