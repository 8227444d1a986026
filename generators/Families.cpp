#include "generators/Families.h"

#include "core/Case.h"
#include "generators/Script.h"

using namespace forall;

static constexpr Family kFamilies[] = {
    {"pair", "one scf.forall fused into another", gen::generatePair, 6},
    {"containing", "producers fused into a containing loop",
     gen::generateContaining, 8},
    {"tile-fuse", "an op tiled, with its producers fused and maybe yielded",
     gen::generateTileFuse, 8},
    {"consumer", "consumers fused into the loop that feeds them",
     gen::generateConsumer, 6},
    {"sibling", "independent loops merged", gen::generateSibling, 2},
    {"reduction", "reductions split or tiled", gen::generateReduction, 5},
    {"gpu-reduction", "the seven-step GPU schedule for a reduction",
     gen::generateGpuReduction, 1},
};

ArrayRef<Family> forall::getFamilies() { return kFamilies; }

const Family *forall::findFamily(StringRef name) {
  for (const Family &family : kFamilies)
    if (family.name == name)
      return &family;
  return nullptr;
}

Generated forall::generate(const Family &family, Choices choices,
                           StringRef fault) {
  gen::Builder builder(choices);
  gen::Script script;
  std::string payload = builder.finish(family.generate(builder, script));
  if (!fault.empty())
    script.applyInPlace("fuzz.inject_fault \"" + fault + "\" in " +
                        script.function());
  return {&family,
          strfmt("// FORMAT: {0}\n// FEATURES: {1}: {2}\n", kCaseFormat,
                 family.name, joined(builder.features)) +
              payload + script.finish(),
          {builder.features.begin(), builder.features.end()},
          choices.getRecord()};
}

Generated forall::generate(ArrayRef<const Family *> families, uint64_t seed,
                           uint64_t index, StringRef fault) {
  // The family has a stream of its own, so that a case's choices do not depend
  // on which other families run.
  unsigned picked =
      Choices::fromSeed(~seed, index)
          .weighted(llvm::map_to_vector(
              families, [](const Family *family) { return family->weight; }));
  return generate(*families[picked], Choices::fromSeed(seed, index), fault);
}
