#include "sources/CaseSource.h"
#include "core/Console.h"
#include "sources/RunLines.h"

using namespace forall;

std::vector<SourcedCase> CaseSource::getAll(ArrayRef<uint64_t> numbers) const {
  std::vector<SourcedCase> cases;
  for (uint64_t number : numbers)
    cases.push_back(get(number));
  return cases;
}

std::vector<Case> forall::getInputs(ArrayRef<SourcedCase> cases) {
  std::vector<Case> inputs;
  for (const SourcedCase &item : cases)
    inputs.push_back(item.input);
  return inputs;
}

SourcedCase FamilySource::get(uint64_t number) const {
  Generated made = families.generate(number);
  return {made.toCase(), std::move(made)};
}

FileSource::FileSource(ArrayRef<std::string> files,
                       const FileOptions &options) {
  for (const std::string &path : files) {
    Expected<Case> file = loadText(path, options.limits);
    if (!file) {
      cases.push_back({.input = {path}, .problem = toString(file.takeError())});
      continue;
    }
    std::vector<RunLine> runs = {{.pipeline = options.pipeline}};
    if (options.pipeline.empty() && options.target)
      if (Error error = findRunLines(*file, *options.target).moveInto(runs)) {
        cases.push_back(
            {.input = {path}, .problem = toString(std::move(error))});
        continue;
      }
    for (const RunLine &run : runs)
      if (!options.isQuiet && run.line && !run.pipeline.empty())
        consoleErr() << file->name << ": applying the passes of its RUN line: "
                     << run.pipeline << "\n";
    for (Case &section : file->split()) {
      section.assumesContents = true;
      section.isAsWritten = !llvm::expectedToOptional(section.parseDirectives())
                                 .value_or(Directives())
                                 .hasFormat;
      for (const RunLine &run : runs)
        cases.push_back({run.applyTo(section)});
    }
  }
}

Error FileSource::checkAllWereRead() const {
  for (const SourcedCase &item : cases)
    if (!item.problem.empty())
      return makeError(item.problem);
  return Error::success();
}

std::vector<std::string> FileSource::takeUnreadable() {
  std::vector<std::string> problems;
  for (const SourcedCase &item : cases)
    if (!item.problem.empty())
      problems.push_back(item.problem);
  llvm::erase_if(cases,
                 [](const SourcedCase &item) { return !item.problem.empty(); });
  return problems;
}
