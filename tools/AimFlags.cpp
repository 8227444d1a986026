#include "tools/AimFlags.h"

#include "compiler/Registration.h"
#include "core/Console.h"
#include "core/Files.h"

#include "llvm/Support/FileSystem.h"

using namespace forall;

void AimFlags::add(CLI::App &command, const char *pathsHelp) {
  command.add_option("PATH", paths, pathsHelp);
  command.add_option(
      "--pass-pipeline", pipeline,
      "Test these passes, on the programs and seeds that they change");
  command
      .add_option("--borrow", borrowed,
                  "Tests of other passes, or dumps of real compilations, to "
                  "take more seeds and ops from")
      ->allow_extra_args(false);
}

Error AimFlags::borrow(CampaignOptions &options, Sandbox &sandbox) const {
  if (borrowed.empty())
    return Error::success();
  std::vector<std::string> files;
  if (Error error = findCaseFiles(borrowed).moveInto(files))
    return error;
  FileSource sections(files, {options.check.getReadLimits()});
  if (Error error = sections.checkAllWereRead())
    return error;
  Seeds &seeds = options.aim.seeds;
  std::vector<Case> pipelines;
  if (!pipeline.empty())
    pipelines.push_back({.pipeline = pipeline});
  for (const Case &seed : seeds.cases)
    if (Case steps{.pipeline = seed.pipeline, .flags = seed.flags};
        !steps.pipeline.empty() && !interpretsSchedule(steps.pipeline) &&
        !llvm::is_contained(pipelines, steps))
      pipelines.push_back(std::move(steps));
  if (pipelines.empty())
    return makeError(
        "--borrow needs --pass-pipeline, or seeds that run passes");
  size_t numOwn = seeds.cases.size();
  seeds.borrow(sandbox, sections, pipelines);
  consoleErr() << strfmt(
      "borrowed from {0} sections; the passes change {1} forms of them\n",
      sections.size(), seeds.cases.size() - numOwn);
  return Error::success();
}

Expected<FileSource> AimFlags::readFiles(const CampaignOptions &campaign,
                                         bool isQuiet) const {
  const CheckOptions &options = campaign.check;
  std::vector<std::string> ownOutput;
  for (const char *name : {"/findings", "/errors", "/examples", "/corpus"})
    if (llvm::sys::fs::exists(campaign.out + "/summary.json"))
      ownOutput.push_back(campaign.out + name);
  std::vector<std::string> files;
  if (Error error = findCaseFiles(paths, ownOutput).moveInto(files))
    return error;
  return FileSource(files, {options.getReadLimits(), pipeline,
                            options.target.get(), isQuiet});
}

Error AimFlags::aim(CampaignOptions &options, const FileSource &files,
                    bool needsSeeds) const {
  if (options.cases == 0 ||
      (pipeline.empty() && files.size() == 0 && borrowed.empty()))
    return Error::success();
  if (!pipeline.empty() && !options.source.fault.empty())
    return makeError(
        "--inject needs a schedule, and cannot go with --pass-pipeline");
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  CheckOptions brief{.target = options.check.target,
                     .limits = options.check.limits,
                     .mayLoadLibrary = true};
  brief.limits.steps = std::min(brief.limits.steps, Seeds::kMostSteps);
  brief.limits.wholeElements =
      std::min(brief.limits.wholeElements, Seeds::kMostSteps);
  Sandbox sandbox(*context, brief);
  options.aim.pipeline = pipeline;
  if (std::optional<std::string> obstacle =
          options.aim.seeds.add(sandbox, files, !pipeline.empty())) {
    if (needsSeeds && options.aim.seeds.cases.empty())
      return makeError("no file can serve as a seed; " + *obstacle);
    for (const auto &[name, problem] : options.aim.seeds.unreadable)
      if (needsSeeds && llvm::is_contained(paths, name))
        return makeError(name + " cannot serve as a seed: " + problem);
    consoleErr() << "some sections cannot serve as seeds, such as " << *obstacle
                 << "\n";
  }
  if (Error error = borrow(options, sandbox))
    return error;
  return options.aim.findPrograms(sandbox, options.source);
}

void AimFlags::addTestsOf(const Patch &patch) {
  llvm::append_range(paths, patch.changedTests);
  llvm::append_range(paths, patch.testsOfPasses);
}

Error AimFlags::aimAtSeeds(CampaignOptions &options, bool keepsFamilies) const {
  if (!paths.empty() && !keepsFamilies)
    options.source.families.clear();
  Expected<FileSource> seeds = readFiles(options, /*isQuiet=*/true);
  if (Error error = seeds ? seeds->checkAllWereRead() : seeds.takeError())
    return error;
  return aim(options, *seeds, /*needsSeeds=*/true);
}
