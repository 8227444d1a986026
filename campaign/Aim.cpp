#include "campaign/Aim.h"

#include "core/Files.h"
#include "sources/Functions.h"
#include "sources/mutation/Mutation.h"
#include "targets/Schedule.h"

using namespace mlir;
using namespace forall;

namespace {
/// Makes a case from another.
struct Derive {
  Case parent, donor;
  /// If set, it takes the place of the parent's steps, which are applied first
  /// if `isTransformed`.
  std::string pipeline;
  bool isTransformed = false, mutates = false;
  uint64_t seed = 0, number = 0;
  FORALL_FIELDS(parent, donor, pipeline, isTransformed, mutates, seed, number)

  Mutation serve(CaseRunner &runner) const;
};
} // namespace

/// The program of the generated case `input`, as a case for `pipeline`.
static std::optional<Case> retarget(MLIRContext &context, const Case &input,
                                    StringRef pipeline, bool isTransformed) {
  Outcome problem;
  OwningOpRef<ModuleOp> module = parseAnyDialect(context, input, problem);
  if (module && isTransformed) {
    Transformed result =
        getLinkedTarget()->apply({std::move(module), input.pipeline}, {});
    module = result.stop ? nullptr : std::move(result.module);
  }
  if (!module)
    return std::nullopt;
  eraseSchedule(*module);
  auto inner = dyn_cast<ModuleOp>(module->getBody()->front());
  adaptFunctions(*module, pipeline);
  return Case{.name = "case.mlir",
              .text = writeCase(inner ? inner : *module, input.getArgs()),
              .pipeline = pipeline.str()};
}

Mutation Derive::serve(CaseRunner &runner) const {
  ChildProcess::enterStage(Stage::Input);
  MLIRContext &context = runner.getContext();
  std::optional<Case> base =
      pipeline.empty() ? parent
                       : retarget(context, parent, pipeline, isTransformed);
  ChildProcess::enterStage(Stage::Input);
  if (!base || !mutates)
    return {base};
  Choices choices = Choices::fromSeed(seed, number);
  return mutate(context, *base, donor, choices);
}

static Source keepOnly(Source source, const Family *family) {
  source.families = {family};
  return source;
}

Error Aim::findPrograms(Sandbox &sandbox, const Source &source) {
  constexpr uint64_t kNumTried = 32;
  if (pipeline.empty())
    return Error::success();
  Settings quick{Effort::OneRun, kQuickTimeout};
  // Only the tool itself says what is wrong with a pipeline.
  if (Outcome idle = sandbox.probe(
          {.name = "case.mlir",
           .text = "func.func @f(%x: i1) -> i1 { return %x : i1 }",
           .pipeline = pipeline},
          quick.with(&Settings::usesTool, true));
      idle.getVerdict() == Verdict::BadInput || idle.lacksStep())
    return makeError("--pass-pipeline: " + idle.message.text);
  auto countChanged = [&](ArrayRef<Case> inputs) {
    return llvm::count_if(sandbox.findActivePasses(inputs, quick),
                          [](const std::map<std::string, bool> &passes) {
                            return llvm::is_contained(
                                llvm::make_second_range(passes), true);
                          });
  };

  Source fixed = source;
  fixed.seed = 0;
  for (const Family *family : source.families)
    for (bool isTransformed : {false, true}) {
      if (isTransformed &&
          (family->isSlow || family->name.starts_with("iree-")))
        continue;
      std::vector<Derive> requests;
      for (uint64_t number : llvm::seq(kNumTried))
        requests.push_back({keepOnly(fixed, family).generate(number).toCase(),
                            {},
                            pipeline,
                            isTransformed});
      std::vector<Case> inputs;
      for (std::optional<Mutation> &reply :
           sandbox.askEach(ArrayRef(requests), quick))
        if (reply && reply->result)
          inputs.push_back(std::move(*reply->result));
      if (unsigned count = countChanged(inputs)) {
        programs.push_back({family, isTransformed});
        programWeights.push_back(count);
      }
    }
  if (programs.empty() && seeds.cases.empty())
    return makeError("nothing would be tested: '" + pipeline +
                     "' changes none of the generated programs; give tests of "
                     "it as seeds");
  return Error::success();
}

std::vector<SourcedCase> Aim::makeCases(Sandbox &sandbox, const Source &source,
                                        ArrayRef<Draw> draws) const {
  constexpr uint64_t kPickStream = 0x5bd1e995, kEditStream = 0x27d4eb2f;
  bool generates =
      pipeline.empty() ? !source.families.empty() : !programs.empty();
  std::vector<SourcedCase> cases(draws.size());
  std::vector<Derive> requests;
  SmallVector<SourcedCase *> derived;
  for (auto [draw, made] : llvm::zip_equal(draws, cases)) {
    Choices choices = Choices::fromSeed(source.seed ^ kPickStream, draw.number);
    Derive request{.mutates = true,
                   .seed = source.seed ^ kEditStream,
                   .number = draw.number};
    if (draw.parent) {
      request.parent = *draw.parent;
      request.donor = draw.donor.value_or(request.parent);
    } else if (!seeds.cases.empty() && (!generates || choices.chance(50))) {
      request.parent = seeds.cases[choices.weighted(seeds.weights)];
      request.donor = choices.pick(seeds.donors.empty() || choices.chance(50)
                                       ? seeds.cases
                                       : seeds.donors);
    } else if (pipeline.empty()) {
      made = FamilySource(source, UINT64_MAX).get(draw.number);
      continue;
    } else {
      auto [family, isTransformed] = programs[choices.weighted(programWeights)];
      Source own = keepOnly(source, family);
      request.parent = own.generate(draw.number).toCase();
      request.mutates = choices.chance(50);
      if (request.mutates)
        request.donor = own.generate(draw.number + 1).toCase();
      request.pipeline = pipeline;
      request.isTransformed = isTransformed;
      made.family = family->name;
    }
    if (request.mutates)
      made.family = kMutantFamily;
    requests.push_back(std::move(request));
    derived.push_back(&made);
  }
  for (auto [reply, made] :
       llvm::zip_equal(sandbox.askEach(ArrayRef(requests)), derived)) {
    if (reply && reply->result)
      made->input = std::move(*reply->result);
    for (const std::string &edit : reply.value_or(Mutation()).edits)
      made->features.push_back("edit:" + edit);
  }
  return cases;
}

std::string Aim::getDigest() const {
  std::string all = pipeline;
  for (const Case &seed : llvm::concat<const Case>(seeds.cases, seeds.donors))
    all += seed.text + seed.pipeline;
  return isPlain() ? "" : digest(all);
}

std::string Aim::describe() const {
  SmallVector<std::string> parts;
  if (!seeds.cases.empty())
    parts.push_back(strfmt("mutants of {0} seed{1}", seeds.cases.size(),
                           seeds.cases.size() == 1 ? "" : "s"));
  llvm::SetVector<StringRef> families;
  for (const Programs &own : programs)
    families.insert(own.family->name);
  if (!families.empty())
    parts.push_back("programs of " + joined(families));
  return (pipeline.empty() ? "" : "'" + pipeline + "' on ") +
         joined(parts, ", and ");
}
