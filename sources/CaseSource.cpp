#include "sources/CaseSource.h"
#include "core/Console.h"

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
  return {{"case.mlir", made.text}, std::move(made)};
}

FileSource::FileSource(ArrayRef<std::string> files,
                       const FileOptions &options) {
  for (const std::string &path : files) {
    Expected<Case> file = loadText(path, options.limits);
    if (!file) {
      cases.push_back({.input = {path}, .problem = toString(file.takeError())});
      continue;
    }
    file->pipeline = options.pipeline;
    if (options.pipeline.empty() && options.readsRunLines &&
        !(file->pipeline = findRunPipeline(*file)).empty())
      consoleErr() << file->name << ": applying the passes of its RUN line: "
                   << file->pipeline << "\n";
    for (Case &section : file->split())
      cases.push_back({std::move(section)});
  }
}

Error FileSource::checkAllWereRead() const {
  for (const SourcedCase &item : cases)
    if (!item.problem.empty())
      return makeError(item.problem);
  return Error::success();
}
