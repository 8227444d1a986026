#include "triage/Title.h"

using namespace forall;

using Wording = std::pair<StringRef, StringRef>;

/// What each trait adds to "when ...". Those that say the most come first.
static constexpr Wording kConditions[] = {
    {"mod-map", "an indexing map has a mod"},
    {"floordiv-map", "an indexing map has a floordiv"},
    {"reversed-map", "an indexing map runs backwards"},
    {"reads-init", "an elementwise op reads its outs operand"},
    {"unsigned", "an operand is extended as unsigned"},
    {"index", "the body uses linalg.index"},
    {"rank-0", "the op has no loops"},
    {"cast-operand", "an operand comes from a tensor.cast"},
    {"strided-slice", "a slice is strided"},
    {"strided-extract", "a strided slice is taken of the loop's result"},
    {"rank-reducing-extract",
     "a rank-reducing slice is taken of the loop's result"},
    {"rank-reducing", "a slice is rank-reducing"},
    {"empty-slice", "a tile is empty"},
    {"reordered-inserts",
     "an scf.forall inserts into its outputs out of order"},
    {"several-inserts", "a loop has several parallel inserts"},
    {"no-inserts", "a loop inserts nothing"},
    {"zero-trip", "a loop has no iterations"},
    {"empty-tensor", "a tensor has no elements"},
    {"foreign-insert", "a loop inserts into another tensor than it carries"},
    {"in-warp", "a loop inside a warp loop is read by another"},
    {"few-lanes", "a loop has fewer lanes than a subgroup"},
    {"unmapped", "a loop has no mapping"},
    {"argument-init", "a producer's init is a block argument"},
    {"filled-warp-tile", "a lane loop starts from a fill"},
    {"filled-init", "a loop starts from a fill"},
    {"other-init",
     "a forall does not start from the tensor that the scf.for carries"},
    {"carried-operand", "a forall reads the tensor that the scf.for carries"},
    {"varying-bound", "a forall's bound varies with the scf.for around it"},
    {"yields-argument", "an scf.for yields a block argument"},
    {"side-effect", "an scf.for also writes to memory"},
    {"global-exchange", "threads exchange data through global memory"},
    {"barrier-region", "a loop already holds a barrier region"},
    {"tiled-reduction", "a reduction loop is tiled"},
    {"init-as-input", "an op has one tensor as input and as init"},
    {"inserted-whole", "the producer is the source of a parallel insert"},
    {"as-init", "the producer gives the initial value of an output"},
    {"shared-init", "the producer and the loop share an init"},
    {"used-after", "the producer is also used after the loop"},
    {"used-twice", "one result is read twice"},
    {"nested-use", "the use is inside a branch"},
    {"dim-user", "the loop asks for the producer's size"},
    {"slice-producer", "one producer is a slice of another"},
    {"partial-cover", "the tiles cover only a part of the tensor"},
    {"repeated-read", "tiles overlap"},

    {"call", "the function makes a call"},

    {"scaling", "it uses the scaling algorithm"},
    {"collapse-consumer", "the loop's result is collapsed"},
    {"extract-consumer", "a slice is taken of the loop's result"},
    {"tilable-consumer", "the loop has a tilable consumer"},
    {"op-between", "an op stands between two loops"},
    {"reshape", "a tensor is reshaped"},
    {"chain", "producers form a chain"},
    {"lanes", "a loop is mapped to lanes"}};

/// These are too common to be worth naming beside one of the above.
static constexpr Wording kLesserConditions[] = {
    {"reduction", "the consumer is a reduction"},
    {"multi-result", "an op has several results"},
    {"permuted-map", "the output is transposed"},
    {"compound-map", "an indexing map has an offset, a sum or a constant"},
    {"mask-operand", "a transfer has a mask"},
    {"negative-bound", "a lower bound is negative"},
    {"dynamic-bound", "a loop bound is dynamic"},
    {"loop-step", "a loop's step is not 1"},
    {"overwrites-read", "loops read and write the same buffer"},
    {"dynamic-shape", "a size is dynamic"},
    {"narrowing", "floats are narrowed"},
    {"inner-parallel", "the inner loop is made parallel"},
    {"cyclic", "tiles are dealt out to threads in turn"},
    {"multi-dim-forall", "the forall has several dimensions"},
    {"num-threads", "it tiles by a number of threads"},
    {"sequential-loop", "the loop is an scf.for"},
    {"tuned", "the op has a tuned configuration"}};

/// The traits that name a kind of op, and are not the name of one.
static constexpr Wording kSubjects[] = {
    {"pack", "linalg.pack"},     {"unpack", "linalg.unpack"},
    {"pad", "tensor.pad"},       {"softmax", "linalg.softmax"},
    {"concat", "tensor.concat"}, {"convolution", "a convolution"},
    {"matmul", "a contraction"}, {"gather", "a gather"}};

static std::string describeFault(const Outcome &outcome) {
  StringRef message = outcome.message.text;
  switch (outcome.verdict) {
  case Verdict::Mismatch:
    return "gives wrong values";
  case Verdict::Race:
    return "introduces a race";
  case Verdict::Divergence:
    return "makes a barrier that only some threads reach";
  case Verdict::Hang:
    return "never ends";
  case Verdict::Undefined:
    return message.contains("out of bounds") ? "makes an access out of bounds"
           : message.contains("uninitialized")
               ? "leaves values uninitialized"
               : "introduces undefined behavior";
  case Verdict::InvalidIR:
    if (message.contains("does not dominate"))
      return "breaks dominance";
    return message.starts_with("'")
               ? "builds an invalid " +
                     message.drop_front().split('\'').first.str()
               : "produces invalid IR";
  default:
    return outcome.assertion.empty() ? "crashes" : "fails an assertion";
  }
}

static SmallVector<StringRef> findWords(ArrayRef<Wording> table,
                                        ArrayRef<std::string> traits) {
  SmallVector<StringRef> found;
  for (auto [trait, words] : table)
    if (llvm::is_contained(traits, trait))
      found.push_back(words);
  return found;
}

std::string forall::nameStep(const Finding &finding) {
  StringRef step = finding.stepName;
  auto stored = finding.files.find("case.mlir");
  if (!step.consume_front("pass ") || stored == finding.files.end())
    return step.str();
  // Reduction has dropped the options that the failure does not need.
  StringRef options =
      StringRef(stored->second).split('\n').first.split(step).second;
  if (!options.consume_front("{") && !options.consume_front("='"))
    return step.str();
  SmallVector<StringRef> switches;
  for (StringRef option :
       llvm::split(options.substr(0, options.find_first_of("}'")), ' '))
    if (option.ends_with("=true") || !option.contains('='))
      switches.push_back(option.split('=').first);
  return step.str() +
         (switches.empty() ? "" : "{" + joined(switches, " ") + "}");
}

std::string forall::getTitle(const Finding &finding) {
  constexpr size_t kMostNamed = 2;
  std::vector<std::string> traits;
  if (!finding.signatures.empty())
    traits = finding.signatures.front().traits;
  // Plain tiling has shown which trait is the one that matters.
  StringRef cause = finding.cause;
  if (cause.starts_with("any tiling")) {
    traits.clear();
    for (StringRef trait : llvm::split(cause.rsplit(" with ").second, ", "))
      traits.push_back(trait.str());
    if (cause.contains("empty tile"))
      traits.emplace_back("empty-slice");
  }
  SmallVector<StringRef> subjects = findWords(kSubjects, traits),
                         conditions = findWords(kConditions, traits);
  if (conditions.empty() || cause.starts_with("any tiling"))
    llvm::append_range(conditions, findWords(kLesserConditions, traits));
  // Among many ops, there is no telling which one matters.
  auto ops = llvm::filter_to_vector(traits, [](StringRef trait) {
    return trait.contains('.') && trait != "linalg.generic";
  });
  if (subjects.empty() && conditions.empty() && ops.size() <= kMostNamed)
    llvm::append_range(subjects, ops);

  std::string title = nameStep(finding) + " " + describeFault(finding.outcome);
  if (!subjects.empty())
    title +=
        " on " + joined(ArrayRef(subjects).take_front(kMostNamed), " with ");
  if (!conditions.empty())
    title +=
        " when " + joined(ArrayRef(conditions).take_front(kMostNamed), " and ");
  if (finding.outcome.inputs == Inputs::Special)
    title += ", for NaN, an infinity or -0";
  return title;
}

/// Lower is more important.
static auto getRank(const Finding &finding) {
  StringRef step = finding.stepName;
  bool isTestOnly =
      step.starts_with("transform.test.") || step.starts_with("pass test-");
  bool breaks =
      llvm::is_contained({Verdict::Crash, Verdict::Hang, Verdict::InvalidIR},
                         finding.outcome.verdict);
  // Only a user's own schedule applies a transform op.
  bool isTransformOp =
      step.starts_with("transform.") && !step.contains("canonicalization");
  return std::tuple(isTestOnly,
                    breaks || finding.outcome.inputs == Inputs::Special,
                    isTransformOp, finding.isFlaky,
                    finding.stockStatus != "confirmed", -finding.hits);
}

bool forall::ranksHigher(const Finding &lhs, const Finding &rhs) {
  return std::pair(getRank(lhs), lhs.id) < std::pair(getRank(rhs), rhs.id);
}
