#include "oracles/trials/Inputs.h"

#include "core/Choices.h"
#include "oracles/dialects/Foreign.h"
#include "oracles/trials/Arguments.h"
#include "oracles/trials/Definedness.h"
#include "oracles/trials/SizeSolver.h"
#include "oracles/trials/entry/Ports.h"
#include "oracles/trials/sampling/Sample.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace forall;

/// Numbers that the function mentions are likely to fit it.
static SmallVector<int64_t> collectHints(func::FuncOp function,
                                         int64_t largest) {
  llvm::SetVector<int64_t> hints, bounds;
  hints.insert_range(ArrayRef<int64_t>{6, 8, 4, 12, 16, 3, 2, 5, 1});
  function.walk([&](Operation *op) {
    for (Type type :
         llvm::concat<Type>(SmallVector<Type>(op->getOperandTypes()),
                            SmallVector<Type>(op->getResultTypes())))
      if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
        hints.insert_range(shaped.getShape());
    if (auto number = op->getAttrOfType<IntegerAttr>("value"))
      hints.insert(number.getValue().trySExtValue().value_or(0));
    if (auto loop = dyn_cast<scf::ForallOp>(op))
      bounds.insert_range(loop.getStaticUpperBound());
    if (isNamed(op, "util.assume.int"))
      for (const AssumptionRow &row : readAssumptions(op))
        for (const Assumption &assumption : row)
          hints.insert(assumption.pick(1));
  });
  hints.insert_range(bounds);
  return llvm::filter_to_vector(
      hints, [&](int64_t hint) { return hint > 0 && hint <= largest; });
}

namespace {
/// Tries arguments, and keeps those that define the most.
class Search {
public:
  Search(func::FuncOp function, ArrayRef<Parameter> parameters,
         const SearchOptions &options)
      : function(function),
        interpreter(std::make_shared<Interpreter>(function)),
        parameters(parameters), options(options), stepsLeft(getBudget()) {}

  Reference run();

private:
  /// The steps that all tries together may take, once the first is over.
  int64_t getBudget() const { return options.limits.steps / 10; }
  void execute(Reference &reference, const Limits &limits);
  Reference runWith(Chooser choose, const Limits &limits, IntegerData integers);
  Reference runOnce(Chooser choose, const Limits &limits);
  /// Returns whether to search on.
  bool attempt(Chooser choose);
  bool tryAboveTiles();
  void trySmallerScalars(int64_t size);
  bool askSolver();
  bool tryBeyondConstants(int64_t largest);
  bool avoidEndlessLoop();
  bool tryManyWorkgroups();
  void tryHints();

  func::FuncOp function;
  std::shared_ptr<const Interpreter> interpreter;
  ArrayRef<Parameter> parameters;
  const SearchOptions &options;
  int64_t stepsLeft;
  std::optional<Reference> best;
  unsigned numTried = 0;
  /// The different ways in which runs have ended because shapes did not fit.
  llvm::StringSet<> misfits;
  bool solvesSizes = false;
  int64_t largestTried = 0;
};
} // namespace

/// Runs the function on the arguments of `reference`, whole if it can.
void Search::execute(Reference &reference, const Limits &limits) {
  // A run under lower limits is only a trial.
  bool maySample = options.maySample && limits.steps == options.limits.steps;
  RunOptions running = reference.getRunOptions(limits);
  running.strictShapes = true;
  running.givesUpEarly = options.maySample;
  reference.problem.reset();
  reference.numUndefined = 0;
  if (!reference.isSampled) {
    reference.execution = interpreter->run(reference.arguments, running);
    stepsLeft -= reference.execution.steps;
    reference.isSampled = maySample && reference.execution.isTooLarge &&
                          gainsFromSampling(function);
  } else if (!maySample) {
    reference.execution.fault = Outcome::make(
        Verdict::Unsupported, "the arguments are " + limits.describeExcess(0));
  }
  if (reference.isSampled && maySample) {
    // This run only shows whether the original is defined.
    Sampling brief{.steps = kSampleSteps / 16};
    running.sampling = &brief;
    running.givesUpEarly = false;
    if (!reference.hasGivenData)
      dropLargeCells(reference.arguments);
    reference.execution = interpreter->run(reference.arguments, running);
    stepsLeft -= reference.execution.steps;
  }
  judgeOriginal(reference, options.mayLackOutputs);
}

static bool scatters(func::FuncOp function) {
  return function
      .walk([](Operation *op) {
        return WalkResult(success(op->getName().stripDialect() != "scatter"));
      })
      .wasInterrupted();
}

Reference Search::runWith(Chooser choose, const Limits &limits,
                          IntegerData integers) {
  Reference reference{.function = function,
                      .interpreter = interpreter,
                      .integers = integers,
                      .solvesSizes = solvesSizes};
  if ((reference.problem =
           makeArguments(parameters, limits, choose, reference)))
    return reference;
  for (const Tensor &argument : reference.arguments)
    stepsLeft -= int64_t(argument.cells.size());
  execute(reference, limits);
  if (reference.getDefinedShare() == 1 ||
      (reference.problem &&
       reference.problem->getVerdict() == Verdict::Unsupported))
    return reference;
  reference.assumesContents = !options.mayFillEmpty &&
                              options.mayAssumeContents &&
                              usesOnlyUnwrittenMemory(reference.execution);
  reference.isFilled = options.mayFillEmpty || reference.assumesContents;
  if (reference.isFilled)
    execute(reference, limits);
  return reference;
}

/// Whether most of the floats that `execution` gives are NaN or infinite.
static bool isMostlyNotFinite(const Execution &execution) {
  int64_t balance = 0;
  for (const Output &output : execution.outputs)
    if (output.value.type.isFloat())
      for (Scalar cell : output.value.cells)
        balance += cell.poison || std::isfinite(cell.asFloat()) ? -1 : 1;
  return balance > 0;
}

Reference Search::runOnce(Chooser choose, const Limits &limits) {
  SmallVector<int64_t> chosen;
  ++numTried;
  Reference best = runWith(
      [&](bool isSize) {
        largestTried =
            std::max(largestTried, chosen.emplace_back(choose(isSize)));
        return chosen.back();
      },
      limits, IntegerData::Varied);
  if (llvm::none_of(parameters, [](const Parameter &own) {
        return own.isShaped && !own.type.isFloat() && own.type.width > 1;
      }))
    return best;
  for (IntegerData integers : {IntegerData::CountingDown, IntegerData::Bits}) {
    // A scatter leaves undefined what two indices name.
    bool mayBeIndex = best.problem
                          ? best.problem->getVerdict() == Verdict::BadInput &&
                                best.execution.fault
                          : best.numUndefined && scatters(function);
    // A mask of other numbers than 0 and 1 may make everything NaN.
    bool mayBeMask = !best.problem && isMostlyNotFinite(best.execution);
    if (!mayBeIndex && !mayBeMask)
      break;
    Reference other =
        runWith([&, next = chosen.begin()](bool) mutable { return *next++; },
                limits, integers);
    if (other.getDefinedShare() > best.getDefinedShare() ||
        (mayBeMask && other.getDefinedShare() == best.getDefinedShare()) ||
        (best.problem && other.problem &&
         other.problem->getVerdict() == Verdict::Unsupported))
      best = std::move(other);
  }
  return best;
}

static bool hasMisfit(const Reference &reference) {
  return reference.execution.fault &&
         reference.execution.fault->is(FaultKind::ShapeMisfit);
}

bool Search::attempt(Chooser choose) {
  Reference reference = runOnce(choose, options.limits);
  if (hasMisfit(reference))
    misfits.insert(reference.execution.fault->message.text);
  double share = reference.getDefinedShare(),
         bestShare = best ? best->getDefinedShare() : 0;
  bool hopeless = reference.problem &&
                  reference.problem->getVerdict() == Verdict::Unsupported;
  // A run that gets to its end says more of what is wrong than one that stops.
  bool getsFurther = best && best->execution.outputs.empty() &&
                     !reference.execution.outputs.empty();
  if (!best || share > bestShare ||
      ((hopeless || getsFurther) && bestShare == 0)) {
    best = std::move(reference);
    bestShare = share;
  }
  return bestShare < 1 && !hopeless && stepsLeft > 0;
}

/// Tries sizes that end in a partial tile after whole ones, where that is
/// cheap.
bool Search::tryAboveTiles() {
  constexpr int64_t kSmallest = 6, kLargest = 1 << 16;
  int64_t tile = options.getTileSize ? options.getTileSize() : 0;
  if (tile < kSmallest || tile > kLargest)
    return false;
  Limits modest = options.limits;
  modest.steps = getBudget();
  modest.wholeElements = std::min<int64_t>(modest.wholeElements, 1 << 20);
  for (int64_t size : {2 * tile + 1, tile + 1}) {
    Reference reference = runOnce([&](bool) { return size; }, modest);
    stepsLeft = getBudget();
    if (reference.getDefinedShare() == 1) {
      best = std::move(reference);
      trySmallerScalars(size);
      return true;
    }
  }
  return false;
}

/// A scalar that is as large as the sizes may be a chunk size that leaves one
/// worker with all the work.
void Search::trySmallerScalars(int64_t size) {
  if (best->isSampled ||
      llvm::none_of(parameters, [](const Parameter &parameter) {
        return !parameter.isShaped && parameter.isOpen();
      }))
    return;
  Reference other =
      runOnce([&](bool isSize) { return isSize ? size : (size + 2) / 3; },
              options.limits);
  if (other.getDefinedShare() == 1 &&
      other.execution.history.getNumStrands() >
          best->execution.history.getNumStrands())
    best = std::move(other);
}

/// In a large dispatch that takes any grid, more workgroups make each one
/// cheaper to sample.
bool Search::tryManyWorkgroups() {
  constexpr int64_t kLeastElements = 1 << 18, kWorkgroups = 256;
  bool isLarge = false;
  for (auto [number, parameter] : llvm::enumerate(parameters)) {
    auto port = function.getArgAttrOfType<StringAttr>(number, kArgumentName);
    if (!parameter.isOpen())
      isLarge |= countElements(parameter.shape) > kLeastElements;
    else if (!port || !port.strref().starts_with(kLaunchPort.str() + "count"))
      return false;
  }
  if (!isLarge)
    return false;
  Reference reference =
      runOnce([](bool) { return kWorkgroups; }, options.limits);
  if (reference.getDefinedShare() < 1)
    return false;
  best = std::move(reference);
  return true;
}

/// A loop that goes on while an argument is true ends only if that is false.
bool Search::avoidEndlessLoop() {
  bool spins = function
                   .walk([](scf::ConditionOp op) {
                     return WalkResult(success(!isa<func::FuncOp>(
                         op.getCondition().getParentRegion()->getParentOp())));
                   })
                   .wasInterrupted();
  if (!spins)
    return false;
  attempt([](bool isSize) { return isSize ? 6 : 0; });
  return best->getDefinedShare() == 1;
}

/// Tries sizes that leave room after any constant offset, where that is cheap.
bool Search::tryBeyondConstants(int64_t largest) {
  constexpr int64_t kRoom = 256;
  Limits modest = options.limits;
  modest.steps = getBudget();
  modest.wholeElements = std::min<int64_t>(modest.wholeElements, 1 << 20);
  int64_t size =
      (2 * *llvm::max_element(collectHints(function, largest))) + kRoom;
  Reference reference =
      runOnce([&](bool isSize) { return isSize ? size : 1; }, modest);
  if (reference.getDefinedShare() < 1)
    return false;
  best = std::move(reference);
  return true;
}

/// Returns whether Z3 has found sizes that define all outputs.
bool Search::askSolver() {
  if (best->arguments.size() != parameters.size() ||
      llvm::any_of(llvm::zip_equal(parameters, best->arguments), [](auto pair) {
        return !std::get<0>(pair).isShaped && std::get<1>(pair).cells.empty();
      }))
    return false;
  SizeSolver solver(function, function, parameters, best->arguments);
  SizeSolver::Answer answer =
      solver.solve({.op = &function.front().back()}, /*isOfOriginal=*/true);
  stepsLeft = getBudget();
  for (const Assignment &assignment : ArrayRef(answer.assignments).take_front())
    attempt([next = assignment.begin()](bool) mutable { return *next++; });
  return best->getDefinedShare() == 1;
}

/// First one number for all that is open, then mixtures.
void Search::tryHints() {
  constexpr int kNumMixtures = 2000;
  constexpr int64_t kLargestMixed = 512, kLargest = 1 << 20;
  SmallVector<int64_t> hints = collectHints(function, kLargestMixed);
  auto tryEach = [&](ArrayRef<int64_t> sizes) {
    stepsLeft = getBudget();
    for (int64_t size : sizes)
      if (!attempt([&](bool) { return size; })) {
        if (best->getDefinedShare() == 1)
          trySmallerScalars(size);
        return best->getDefinedShare() == 1 || stepsLeft > 0;
      }
    return false;
  };
  if (tryEach(hints))
    return;
  if (llvm::SaveAndRestore solving(solvesSizes, true);
      best->problem && tryEach({3, 2, 4, 6, 12, 1}))
    return;
  if (best->problem && (askSolver() || tryBeyondConstants(kLargest)))
    return;
  if (best->problem && tryEach(llvm::filter_to_vector(
                           collectHints(function, kLargest),
                           [](int64_t size) { return size > kLargestMixed; })))
    return;
  if (best->problem)
    stepsLeft = getBudget();
  SmallVector<int64_t> scalars = hints;
  scalars.push_back(0);
  for (int round = 0; round < kNumMixtures && stepsLeft > 0; ++round) {
    Choices choices = Choices::fromSeed(0, round);
    // A few distinct sizes make it likely that those which must agree do.
    SmallVector<int64_t> sizes(1 + round % 3);
    for (int64_t &size : sizes)
      size = choices.pick(hints);
    if (!attempt([&](bool isSize) {
          return isSize || choices.chance(30) ? choices.pick(sizes)
                                              : choices.pick(scalars);
        }))
      return;
  }
}

Reference Search::run() {
  bool isOpen = llvm::any_of(parameters, std::mem_fn(&Parameter::isOpen));
  bool isWorthIt = options.mayLackOutputs || hasOutputs(function);
  if (!isOpen || !isWorthIt)
    attempt([](bool) { return 1; });
  else if (!avoidEndlessLoop() && !tryManyWorkgroups() && !tryAboveTiles())
    tryHints();
  best->wasSearched = isOpen;

  if (isOpen && isWorthIt && best->problem &&
      best->problem->getVerdict() == Verdict::BadInput)
    best->problem->notes.push_back({strfmt(
        "with the arguments {0}; {1} sets were tried, with sizes and scalars "
        "up to {2}, and none did better, so give them in an ARGS line",
        best->args, numTried, largestTried)});
  // That operands do not fit each other may be the fault of the search.
  if (best->problem && best->problem->getVerdict() == Verdict::BadInput &&
      misfits.size() > 1 && hasMisfit(*best))
    best->problem->result = NotJudged{Reason::Unsupported, "sizes that fit"};
  return std::move(*best);
}

bool forall::fitsArgs(func::FuncOp function, ArrayRef<std::string> args) {
  SmallVector<Parameter> parameters;
  return !parseParameters(function, args, parameters);
}

Reference
forall::runReference(func::FuncOp function,
                     const std::optional<std::vector<std::string>> &args,
                     const SearchOptions &options) {
  SmallVector<Parameter> parameters;
  if (std::optional<Outcome> problem =
          parseParameters(function, args, parameters))
    return {.problem = std::move(problem)};
  if (Error error = applyGiven(function, options.given, parameters))
    return {.problem =
                Outcome::make(Reason::UnfitInputs, toString(std::move(error)))};
  // Sizes at which the function computes something come before made-up
  // contents.
  SearchOptions plain = options;
  plain.mayAssumeContents = false;
  Reference reference = Search(function, parameters, plain).run();
  if (options.mayAssumeContents && usesOnlyUnwrittenMemory(reference.execution))
    reference = Search(function, parameters, options).run();
  reference.givenArgs = args;
  return reference;
}
