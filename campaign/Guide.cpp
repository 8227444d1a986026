#include "campaign/Guide.h"

#include "core/Files.h"
#include "triage/StockTools.h"

using namespace forall;

Error Guide::start(mlir::MLIRContext &context) {
  const Target &target = *options.check.target;
  std::optional<CoverageRecord> earlier;
  Error error =
      Coverage::start(target, options.aim.pipeline).moveInto(coverage);
  if (error || (error = CoverageRecord::load(options.out).moveInto(earlier)))
    return error;
  record = {coverage->path, target.getBuild()};
  if (earlier && earlier->build == record.build)
    record.add(*earlier);

  std::vector<std::string> paths;
  for (const std::string &name : listFolder(options.out + "/corpus"))
    if (StringRef(name).ends_with(".mlir"))
      paths.push_back(options.out + "/corpus/" + name);
  FileSource stored(paths, {options.check.getReadLimits(), options.aim.pipeline,
                            &target, /*isQuiet=*/true});
  std::vector<Case> inputs = options.aim.seeds.cases;
  for (uint64_t number : llvm::seq(stored.size()))
    inputs.push_back(stored.get(number).input);
  Sandbox sandbox(context, options.check);
  for (ArrayRef<Case> rest = inputs; !rest.empty();) {
    ArrayRef<Case> batch = rest.take_front(sandbox.getBatchSize());
    rest = rest.drop_front(batch.size());
    sandbox.compileAll(batch, {.timeout = kQuickTimeout});
  }
  corpus = ArrayRef(inputs).drop_front(options.aim.seeds.cases.size());
  return Error::success();
}

Draw Guide::draw(uint64_t number) const {
  constexpr uint64_t kStream = 0x165667b1;
  constexpr unsigned kMutantPercent = 60;
  Choices choices = Choices::fromSeed(options.source.seed ^ kStream, number);
  if (corpus.empty() || !choices.chance(kMutantPercent))
    return {number};
  // A later case has had fewer turns, and reaches code that is harder to reach.
  uint32_t first = choices.below(corpus.size());
  uint32_t second = choices.below(corpus.size());
  return {number, corpus[std::max(first, second)], choices.pick(corpus)};
}

Error Guide::add(const CaseRecord &checked) {
  // Most mutants of a failing case would meet its bug again.
  constexpr size_t kLargest = 16 << 10;
  if (!checked.numNewBlocks || !checked.input || !checked.discarded.empty() ||
      getExitCode(checked.verdict) != ExitOk ||
      checked.input->text.size() > kLargest)
    return Error::success();
  const Case &input = corpus.emplace_back(*checked.input);
  std::string text = writeWithRunLine(input, options.check);
  return writeFile(strfmt("{0}/corpus/{1}.mlir", options.out, digest(text)),
                   text);
}

Error Guide::save(double seconds) {
  record.add({.files = coverage->describe()});
  record.timeline[int64_t(seconds)] = record.countReached();
  return record.save(options.out);
}
