#include "oracles/ProgramPair.h"

#include "compiler/IREECodegen.h"
#include "oracles/Compare.h"
#include "oracles/Rounding.h"
#include "oracles/interpreter/Calls.h"
#include "oracles/trials/sampling/Sample.h"
#include "oracles/trials/sampling/SampleComparison.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace forall;

/// Beyond this, a program is mostly a whole model, whose fingerprints differ.
constexpr int64_t kMostStepsForFingerprints = 450'000'000;

ArrayRef<Parameter> PairContext::getParameters() {
  if (parameters.empty())
    parseParameters(reference.function, reference.givenArgs, parameters);
  return parameters;
}

const Landmarks &PairContext::getLandmarks(mlir::func::FuncOp version) {
  if (!landmarks) {
    // The tiles are mostly in the version, so it comes first.
    landmarks.emplace().add(version);
    landmarks->add(reference.function);
  }
  return *landmarks;
}

RunOptions ProgramPair::getRunOptions(const Trial &trial) const {
  RunOptions how = context.reference.getRunOptions(context.options.limits);
  how.circumstances = trial.circumstances;
  return how;
}

std::optional<Execution>
ProgramPair::runOriginal(const Trial &trial, int64_t steps, int64_t &budget) {
  RunOptions strict = getRunOptions(trial);
  strict.strictShapes = strict.givesUpEarly = true;
  strict.limits.steps = std::min(steps, strict.limits.steps);
  strict.limits.wholeElements = std::min(steps, strict.limits.wholeElements);
  Execution run = original.run(trial.arguments, strict);
  budget -= std::min(run.steps, steps);
  wasTooLarge = run.isTooLarge;
  bool isUnfit = llvm::any_of(run.outputs, [&](const Output &output) {
    // Ordinary numbers may lead to others, as where one divides by 0.
    bool shunsNaN =
        !context.options.triesExtremes && output.value.type.isFloat();
    return llvm::any_of(output.value.cells, [&](Scalar cell) {
      return Strands::isRace(cell.poison) ||
             (shunsNaN && !cell.poison && std::isnan(cell.asFloat()));
    });
  });
  if ((run.fault && !run.fault->is(FaultKind::FailedAssertion)) || isUnfit)
    return std::nullopt;
  return run;
}

const FingerprintMatch &ProgramPair::matchFingerprints(const Trial &trial) {
  auto [entry, isNew] = matches.try_emplace(trial.args);
  FingerprintMatch &match = entry->second;
  SmallVector<bool> tried;
  // An integer scalar is data, unless a run shows that it steers.
  for (bool takesIntegers : {true, false}) {
    auto isData =
        llvm::map_to_vector(context.getParameters(), [&](const Parameter &own) {
          return own.isShaped ||
                 (!own.value &&
                  (own.type.isFloat() ||
                   (takesIntegers && !own.isIndex && own.type.width > 1)));
        });
    if (isNew && !match.hasRun && isData != tried)
      match = forall::matchFingerprints(original, version, trial.arguments,
                                        tried = isData, getRunOptions(trial));
  }
  return match;
}

/// The original has stopped at a failed `assertion`.
static std::optional<Outcome> compareAssertions(const Execution &expected,
                                                const Outcome &assertion,
                                                const Execution &actual,
                                                mlir::func::FuncOp version) {
  if (version->hasAttr(kLacksAssertions))
    return std::nullopt;
  if (actual.fault && actual.fault->is(FaultKind::FailedAssertion) &&
      expected.numEffects && actual.numEffects &&
      expected.numEffects != actual.numEffects)
    return Outcome::make(
        Verdict::Mismatch,
        strfmt("the prints and calls before a failed assertion are {0}, "
               "expected {1}",
               *actual.numEffects, *expected.numEffects));
  // An op that is free of effects may have moved ahead of the assertion.
  if (actual.fault &&
      (!actual.fault->isFailure() || version->getParentOp()
                                         ->walk([](mlir::cf::AssertOp) {
                                           return mlir::WalkResult::interrupt();
                                         })
                                         .wasInterrupted()))
    return std::nullopt;
  Outcome outcome =
      Outcome::make(Verdict::Mismatch,
                    "the original stops at an assertion, and this goes on");
  outcome.notes = {assertion.message};
  return outcome;
}

/// Lets each float be off by half of its digits, counted from the largest one
/// of its output.
static Ranges allowHalfPrecision(const Execution &expected) {
  Ranges ranges;
  for (const Output &output : expected.outputs) {
    const Tensor &value = output.value;
    std::vector<FloatRange> &own = ranges.emplace_back(value.cells.size());
    if (!value.type.isFloat())
      continue;
    double largest = 0;
    for (Scalar cell : value.cells)
      largest = std::max(largest, cell.poison ? 0 : std::abs(cell.asFloat()));
    double room = std::ldexp(largest, -int(value.type.getPrecision() / 2));
    for (auto [range, cell] : llvm::zip_equal(own, value.cells))
      range = {cell.asFloat() - room, cell.asFloat() + room};
  }
  return ranges;
}

bool ProgramPair::differInAlgorithm() const {
  return original.getProgram().hasFastAlgorithm !=
         version.getProgram().hasFastAlgorithm;
}

std::optional<Outcome> ProgramPair::compareWhole(const Trial &trial,
                                                 const Execution &expected,
                                                 const RunOptions &how) {
  RunOptions own = how;
  own.givesUpEarly = true;
  own.circumstances.globals = trial.versionGlobals;
  Execution actual = version.run(trial.arguments, own);
  context.versionSteps -= context.isPastFirst ? actual.steps : 0;
  if (expected.fault)
    return compareAssertions(expected, *expected.fault, actual,
                             version.getFunction());
  if (actual.isTooLarge && gainsFromSampling(version.getFunction()) &&
      !how.callRules->hasEvents)
    return compareSample(trial, how);
  // Deallocation rightly makes such a copy, so that the caller owns the result.
  for (const Output &want : expected.outputs)
    if (const Output *have =
            !trial.isVaried && !want.sharesWith.value_or("").empty()
                ? actual.findOutput(want.name)
                : nullptr;
        have && have->sharesWith == "")
      context.basis.assume(strfmt("{0} need not share its memory with {1}",
                                  want.name, want.sharesWith.value_or("")));
  std::optional<Outcome> found = forall::compare(expected, actual);
  if (found ? actual.fault ||
                  !llvm::is_contained({Verdict::Mismatch, Verdict::Undefined},
                                      found->getVerdict())
            : !context.comparesRanges)
    return found;

  if (found && found->is(FaultKind::WrongValue) && differInAlgorithm()) {
    context.basis.assume("a Winograd convolution may lose half of the digits");
    // On hard numbers, all digits may cancel.
    if (trial.values && !trial.values->isOrdinary()) {
      context.basis.weaken(
          "a Winograd convolution is compared only on ordinary numbers");
      return std::nullopt;
    }
    Ranges wide = allowHalfPrecision(expected);
    return forall::compare(expected, actual, &wide);
  }

  // One expression in two orders differs only by rounding, or in a zero's sign.
  if (found && found->is(FaultKind::WrongValue) &&
      found->as<Miscompiled>().output && !trial.isVaried &&
      expected.steps < kMostStepsForFingerprints &&
      how.fillsEmpty == context.reference.isFilled &&
      expected.steps + expected.stepsSaved >= kLeastStepsForFingerprints &&
      (!trial.values || trial.values->isOrdinary()) &&
      matchFingerprints(trial).holds() &&
      !matchFingerprints(trial).assumes.empty()) {
    context.basis.assume(kRoundingIsOpen);
    return std::nullopt;
  }

  OpenRounding rounding(original, trial.arguments, how, expected);
  if (found) {
    constexpr int64_t kLeastStepsForNoise = 5'000'000;
    OpenRounding::Answer answer = rounding.judge(
        actual, /*mayBeFar=*/!trial.values && !trial.isVaried &&
                    expected.steps + expected.stepsSaved > kLeastStepsForNoise);
    if (answer.found)
      return answer.found;
    context.basis.assume(answer.assumption);
    wasVague = answer.isVague;
  }
  if (!context.comparesRanges || isDeep(expected))
    return std::nullopt;
  const std::optional<Ranges> &ranges = rounding.getRanges();
  std::optional<Ranges> widened =
      ranges ? findRanges(version, trial.arguments, own) : std::nullopt;
  return widened ? compareRanges(expected, *ranges, actual, *widened)
                 : std::nullopt;
}

void ProgramPair::runBriefly(const Trial &trial) const {
  RunOptions how = getRunOptions(trial);
  Sampling sampling{.steps = kSampleSteps / 32};
  std::vector<Tensor> lazy = trial.arguments;
  if (context.reference.isSampled) {
    dropLargeCells(lazy);
    how.sampling = &sampling;
  }
  for (const Interpreter *program : {&original, &version})
    program->run(lazy, how);
}

std::optional<Outcome> ProgramPair::compareSample(const Trial &trial,
                                                  const RunOptions &how) {
  hasSampled = true;
  const Landmarks &landmarks = context.getLandmarks(version.getFunction());
  ArrayRef<int64_t> tiles = landmarks.tiles.getArrayRef();
  std::vector<Tensor> lazy = trial.arguments;
  if (context.isPastFirst || !context.reference.hasGivenData)
    dropLargeCells(lazy);

  // Footprints take a run of every workgroup, which only a full check affords.
  auto [entry, isNew] =
      plans.try_emplace(trial.args + strfmt(" {0}", int(how.excess)));
  SamplePlans &planned = entry->second;
  if (isNew)
    planned = context.options.effort == Effort::Full
                  ? planSamples(original, version, lazy, tiles, how)
                  : SamplePlans{.obstacle = "only a full check does that"};
  if (planned.fault)
    return planned.fault;

  Sampling sampling{.steps = kSampleSteps / (context.isPastFirst ? 8 : 1),
                    .tiles = tiles};
  if (const std::optional<HardValues> &values = trial.values)
    sampling.getInput = [&, set = *values](const ElementType &type,
                                           unsigned argument, int64_t cell) {
      return set.get(type, argument, cell, landmarks);
    };
  SampleComparison result =
      compareSamples(original, version, lazy, how, sampling,
                     planned.obstacle.empty() ? &planned : nullptr);
  sampleSteps = result.steps;
  if (result.found)
    return result.found;
  if (result.originalFault || !result.numCells) {
    wasVague = true;
    return context.isPastFirst
               ? std::nullopt
               : std::optional(
                     blameOriginal(result.originalFault.value_or(Outcome::make(
                         Verdict::Unsupported,
                         "the program is too large to run whole, and its "
                         "samples have no defined element in common"))));
  }
  if (planned.hidesCollision)
    return Outcome::make(
        Reason::MayDiffer,
        "two workers write one element of a tensor that is no "
        "output, and the sample does not show what comes of it");
  if (result.neededRanges)
    context.basis.assume(kRoundingIsOpen);
  wasVague = result.isVague;
  context.basis.weaken(
      strfmt(
          "it is too large to run whole, so {0} elements{1} were compared; {2}",
          result.numCells,
          result.numBlocks ? strfmt(" from {0} workgroups", result.numBlocks)
                           : "",
          planned.obstacle.empty()
              ? "the accesses of every workgroup were checked"
              : "the accesses of the other workgroups were not checked: " +
                    planned.obstacle),
      Strength::Sampled);
  return std::nullopt;
}

/// The outcome for programs that differ, where it takes `missing` to tell
/// whether they may.
static Outcome mayDiffer(const Twine &missing, const Twine &message) {
  return Outcome::make(NotJudged{Reason::MayDiffer, missing.str()}, message);
}

/// The doubt that a function without a body raises, if only `version` calls it.
static std::optional<Outcome> findNewCallee(const Interpreter &original,
                                            const Interpreter &version,
                                            bool needsResults) {
  std::optional<Outcome> doubt;
  version.getFunction()->walk([&](mlir::func::CallOp call) {
    auto find = [&](const Interpreter &program) {
      return mlir::SymbolTable::lookupNearestSymbolFrom<mlir::func::FuncOp>(
          program.getFunction(), call.getCalleeAttr());
    };
    mlir::func::FuncOp callee = find(version), old = find(original);
    bool isNew =
        !old || (call.getNumResults() && mlir::SymbolTable::symbolKnownUseEmpty(
                                             old, old->getParentOp()));
    if (callee && callee.isExternal() && isNew &&
        (call.getNumResults() || !needsResults) && !callee->hasAttr(kStandsFor))
      doubt =
          mayDiffer("the body of @" + call.getCallee(),
                    "the programs differ, but the new one leaves work to @" +
                        call.getCallee() + ", which has no body");
  });
  return doubt;
}

/// Why `mismatch` may be no fault: the results of an op are not known for
/// certain.
std::optional<Outcome> ProgramPair::findDoubt(const Outcome &mismatch) const {
  const Program &before = original.getProgram(), &after = version.getProgram();
  for (StringRef op : {before.madeUp, after.madeUp})
    if (!op.empty())
      return mayDiffer(op, "the programs differ in how they use '" + op +
                               "', whose results are not known here");
  if (differInAlgorithm() &&
      (hasSampled ||
       llvm::any_of(context.reference.arguments, [](const Tensor &own) {
         return own.type.isFloat() && own.type.width < 32;
       })))
    return mayDiffer(
        "the precision of a Winograd convolution",
        "the programs differ, which a Winograd convolution may explain");
  for (StringRef op : before.imprecise)
    if (!after.imprecise.contains(op))
      return mayDiffer(
          op,
          "the programs differ, but '" + op +
              "' does not say how precisely what replaces it has to compute: " +
              mismatch.message.text);
  for (StringRef op : after.imprecise)
    if (!before.imprecise.contains(op))
      return mayDiffer(op, "the programs differ, but '" + op +
                               "' does not say how precisely it computes");
  std::optional<Outcome> doubt =
      findNewCallee(original, version, /*needsResults=*/false);
  // The compiler knows what some ops of its test dialect mean.
  original.getFunction()->walk([&](mlir::func::CallOp call) {
    if (call.getCallee().starts_with("test") &&
        call.getCallee().contains(':') && call.getNumResults() &&
        !mlir::SymbolTable::lookupNearestSymbolFrom(version.getFunction(),
                                                    call.getCalleeAttr()))
      doubt = mayDiffer(call.getCallee().split(':').first,
                        "the programs differ, but the compiler has replaced '" +
                            call.getCallee().split(':').first +
                            "', which has no semantics here");
  });
  return doubt;
}

/// `found` has shown with made-up contents in empty tensors. Only what shows
/// without those is the compiler's fault.
std::optional<Outcome> ProgramPair::blameContents(const Trial &trial,
                                                  bool isWhole,
                                                  const Outcome &found) {
  RunOptions plain = getRunOptions(trial);
  plain.fillsEmpty = false;
  std::optional<Outcome> own;
  if (!isWhole)
    own = compareSample(trial, plain);
  else if (Execution unfilled = original.run(trial.arguments, plain);
           !unfilled.fault)
    own = compareWhole(trial, unfilled, plain);
  if (own && own->isFailure() && !own->is(FaultKind::Uninitialized))
    return own;
  Outcome problem = Outcome::make(
      Verdict::BadInput,
      "the original program computes from the contents of 'tensor.empty', "
      "which are undefined, and the programs differ only in that");
  problem.notes = {{strfmt("with {0} in each element of an empty tensor, {1}",
                           kEmptyContents, found.message.text)}};
  return problem;
}

std::optional<Outcome> ProgramPair::findDifference(const Trial &trial,
                                                   const Execution *expected) {
  wasVague = false;
  auto compareUnder = [&](Excess excess) {
    RunOptions how = getRunOptions(trial);
    how.excess = excess;
    return expected ? compareWhole(trial, *expected, how)
                    : compareSample(trial, how);
  };
  std::optional<Outcome> found = compareUnder(Excess::Poison);
  if (found && found->is(FaultKind::ExcessIndex) &&
      !compareUnder(Excess::Kept) && !compareUnder(Excess::Wrapped)) {
    context.basis.weaken(
        "an index is beyond the outer bound of its basis, and the "
        "results are right whether or not it wraps around");
    return std::nullopt;
  }
  if (!found || !found->isFailure())
    return found;
  if (found->getVerdict() == Verdict::Mismatch)
    if (std::optional<Outcome> doubt = findDoubt(*found))
      return doubt;
  // Its made-up results may be sizes and indices.
  if (found->getVerdict() == Verdict::Undefined)
    if (std::optional<Outcome> doubt =
            findNewCallee(original, version, /*needsResults=*/true))
      return doubt;
  return context.reference.assumesContents
             ? blameContents(trial, expected, *found)
             : found;
}

std::optional<Outcome> ProgramPair::compare(const Trial &trial,
                                            const Execution *expected) {
  ++context.basis.runs;
  std::optional<Outcome> found = findDifference(trial, expected);
  if (!found || !context.options.baseline)
    return found;
  Passed unused;
  PairContext own{
      context.reference,     context.options,       unused, INT64_MAX,
      /*isPastFirst=*/false, context.comparesRanges};
  Interpreter baseline(context.options.baseline,
                       {.warpSize = version.getProgram().warpSize});
  if (ProgramPair(own, original, baseline).findDifference(trial, expected))
    return std::nullopt;
  return found;
}
