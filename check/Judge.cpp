#include "check/Judge.h"

#include "compiler/lowering/Lowering.h"
#include "core/ChildProcess.h"
#include "oracles/dialects/Records.h"
#include "oracles/trials/entry/Runnable.h"
#include "oracles/trials/entry/SplitVectors.h"
#include "oracles/trials/entry/UnknownOps.h"
#include "sources/Parse.h"
#include "targets/Diagnostics.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace forall;

constexpr StringRef kSwizzleHint = "iree_codegen.swizzle_hint";

Judge::Judge(ModuleOp original, const CheckOptions &options,
             int64_t vectorScale)
    : options(options), original(original), vectorScale(vectorScale) {
  ChildProcess::enterStage(Stage::Reference);
  if (needsPreparation(original))
    prepare(*(runnable = original.clone()), nullptr);
}

void Judge::prepare(ModuleOp version, ModuleOp like) const {
  if (!runnable && !needsPreparation(version) && !hasVectorsToSplit(original))
    return;
  replaceUnknownOpsByCalls(
      version, std::bind_front(&Target::lacksDialect, options.target));
  makeRunnable(version, like, vectorScale);
}

std::optional<Outcome> Judge::lower(ModuleOp version) const {
  if (references.isSampled())
    return Outcome::make(Reason::Lowering,
                         "the program is too large to run whole");
  if (version.getContext()->allowsUnregisteredDialects() &&
      !canBeLowered(version))
    return Outcome::make(Reason::Lowering,
                         "it has ops of IREE that only interp knows");
  ChildProcess::enterStage(Stage::Lower);
  DiagnosticLog log(version.getContext());
  if (failed(lowerToGpu(version)))
    return log.toOutcome(Reason::Lowering, "lowering failed");
  if (std::optional<Outcome> invalid = findInvalidIR(version))
    return Outcome::of(Reason::Lowering, invalid->message);
  return std::nullopt;
}

Judgement Judge::lowerOriginal() const {
  OwningOpRef<ModuleOp> copy = getRunnable().clone();
  if (std::optional<Outcome> obstacle = lower(*copy))
    return {*obstacle};
  return {.lowered = std::move(copy)};
}

std::optional<Outcome> Judge::simulate(ModuleOp version) const {
  ChildProcess::enterStage(Stage::Sim);
  Passed unused;
  std::optional<Outcome> failure =
      references.compare(version, {options.limits}, unused);
  if (failure)
    failure->stage = Stage::Sim;
  return failure;
}

std::optional<Outcome> Judge::simulateOriginal() const {
  auto [obstacle, lowered] = lowerOriginal();
  return lowered ? simulate(*lowered) : obstacle;
}

void Judge::judgeLowered(OwningOpRef<ModuleOp> version, const Budget &budget,
                         Judgement &judgement) const {
  Outcome &outcome = judgement.outcome;
  SmallVector<Executor> all = options.executors.getLowered();
  if (!isGpuMapped(*version)) {
    if (!options.executors.has(Executor::Interp))
      outcome.skip(all, Reason::NotMapped, {"no loop is mapped to a GPU"});
    return;
  }
  // Bufferization makes use of its freedom with the contents of empty tensors.
  if (references.isFilled())
    return outcome.skip(all, Reason::FillEmpty,
                        {"lowered, an empty tensor may hold anything"});
  if (budget.skipsLowering)
    return outcome.skip(all, Reason::Lowering,
                        {"lowering crashes on the original"});
  if (std::optional<Outcome> obstacle = lower(*version))
    return outcome.skip(all, Reason::Lowering, obstacle->message);
  judgement.lowered = std::move(version);
  if (!options.executors.has(Executor::Sim))
    return;

  std::optional<Outcome> failure = simulate(*judgement.lowered);
  if (failure && !failure->isFailure())
    return outcome.skip(Executor::Sim, Reason::Unsupported, failure->message);
  if (std::optional<Outcome> own = failure ? simulateOriginal() : failure) {
    judgement.lowered = nullptr;
    own->message.text.insert(0, "the original does not survive lowering: ");
    return outcome.skip(all, Reason::Lowering, own->message);
  }
  if (failure) {
    failure->executed = std::move(outcome.executed);
    outcome = std::move(*failure);
  }
  outcome.stage = Stage::Sim;
  outcome.executed.push_back(Executor::Sim);
}

/// Whether a tensor or buffer in `module` has, or a number in it could give,
/// 2^32 elements or more.
static bool hasHugeSize(ModuleOp module) {
  auto isHuge = [](Type type) {
    auto shaped = dyn_cast<ShapedType>(type);
    return shaped && shaped.hasStaticShape() &&
           countElements(shaped.getShape()) > UINT32_MAX;
  };
  return llvm::Regex("[^0-9.][0-9]{10}").match(printIR(module)) ||
         module
             .walk([&](Operation *op) {
               return WalkResult(
                   success(llvm::none_of(op->getOperandTypes(), isHuge)));
             })
             .wasInterrupted();
}

/// The first op of `version` with a vector of such a length, if `original` has
/// no size to explain that. Otherwise null.
static Operation *findMadeUpSize(ModuleOp original, ModuleOp version) {
  auto isTooLong = [](Type type) {
    auto vector = dyn_cast<VectorType>(type);
    return vector && llvm::any_of(vector.getShape(), [](int64_t size) {
             return size > UINT32_MAX;
           });
  };
  Operation *found = nullptr;
  version.walk([&](Operation *op) {
    if (!found && llvm::any_of(op->getResultTypes(), isTooLong))
      found = op;
  });
  return found && !hasHugeSize(original) ? found : nullptr;
}

Outcome Judge::interpret(ModuleOp version, const Budget &budget) const {
  if (budget.baseline)
    prepare(budget.baseline, getRunnable());
  Passed basis;
  Outcome outcome = references
                        .compare(version,
                                 {options.limits, budget.effort, budget.seed,
                                  options.target->capabilities.isSlowToStart,
                                  budget.triesExtremes},
                                 basis, budget.baseline)
                        .value_or(Outcome::make(basis, ""));
  if (budget.hidesConstants && outcome.is(FaultKind::WrongValue) &&
      llvm::is_contained(basis.assumes, kElidedAssumption))
    return Outcome::make(
        NotJudged{Reason::MayDiffer, "the contents of a constant"},
        "the programs differ, but the dump leaves out the contents of a "
        "constant, which the pass may have changed");
  // A compiler that reads stale memory may make up a type of any size.
  if (Operation *op = outcome.is<NotJudged>()
                          ? findMadeUpSize(original, version)
                          : nullptr) {
    std::string complaint = "a vector is longer than LLVM allows, though "
                            "nothing in the input is that large";
    return Outcome::of(Broke{Breakage::InvalidIR,
                             op->getName().getStringRef().str(), complaint},
                       makeRemark(op->getLoc(), complaint));
  }
  if (outcome.is(Reason::TooManyElements))
    outcome.skipped[Executor::Interp] = Reason::UnknownOutput;
  if (!outcome.is<NotJudged>())
    outcome.executed.push_back(Executor::Interp);
  return outcome;
}

static bool hasScalableVectors(ModuleOp module) {
  return module
      .walk([](Operation *op) { return WalkResult(success(!isScalable(op))); })
      .wasInterrupted();
}

void Judge::tryVectorScales(ModuleOp version, const Budget &budget,
                            Outcome &outcome) const {
  SmallVector<int64_t> passed = {vectorScale};
  // The baseline has been made runnable for one of them.
  bool isThorough = budget.effort != Effort::OneRun && !budget.baseline;
  for (int64_t scale : ArrayRef(kVectorScales).slice(1, isThorough ? 3 : 0)) {
    Judge other(original, options, scale);
    if (other.runOriginal(directives, {.limits = options.limits,
                                       .mayFillEmpty = options.fillsEmpty,
                                       .maySample = true}))
      continue;
    ChildProcess::enterStage(Stage::Interp);
    OwningOpRef<ModuleOp> copy = version.clone();
    other.prepare(*copy, other.getRunnable());
    Outcome own = other.interpret(*copy, budget);
    if (own.isFailure()) {
      own.notes.push_back({strfmt("it shows when vscale is {0}", scale)});
      outcome = std::move(own);
      return;
    }
    if (own.is<Passed>())
      passed.push_back(scale);
  }
  llvm::sort(passed);
  std::get<Passed>(outcome.result)
      .assume("vscale is " + joined(passed, " or "));
}

std::optional<Outcome> Judge::tryIgnoringHints(ModuleOp version,
                                               const Budget &budget) const {
  // Each choice among the first few hints. The rest go with the last of those.
  constexpr size_t kMostChosen = 3;
  size_t numChosen =
      std::min(listNamed(original, kSwizzleHint).size(), kMostChosen);
  for (unsigned ignored = (1U << numChosen) - 1; ignored > 0; --ignored) {
    OwningOpRef<ModuleOp> plain = ModuleOp(original).clone(),
                          copy = version.clone();
    for (auto [number, hint] : llvm::enumerate(listNamed(*plain, kSwizzleHint)))
      if ((ignored >> std::min(number, numChosen - 1)) & 1) {
        hint->replaceAllUsesWith(hint->getOperands());
        hint->erase();
      }
    Judge other(*plain, options, vectorScale);
    std::optional<Outcome> problem =
        other.runOriginal(directives, {.limits = options.limits,
                                       .mayFillEmpty = options.fillsEmpty,
                                       .maySample = true});
    if (problem && problem->getVerdict() == Verdict::BadInput) {
      problem->notes.push_back(
          {"that is if its swizzle hint is ignored, as it may be"});
      return problem;
    }
    if (problem)
      continue;
    ChildProcess::enterStage(Stage::Interp);
    other.prepare(*copy, other.getRunnable());
    Budget own = budget;
    own.baseline = nullptr;
    if (Outcome outcome = other.interpret(*copy, own); outcome.is<Passed>()) {
      std::get<Passed>(outcome.result).assume("a swizzle hint may be ignored");
      return outcome;
    }
  }
  return std::nullopt;
}

Judgement Judge::compare(OwningOpRef<ModuleOp> version,
                         const Budget &budget) const {
  const Executors &executors = options.executors;
  bool isRestructured = differInStructure(original, *version);
  // From here on, a crash is not the compiler's.
  ChildProcess::enterStage(Stage::Interp);
  bool isScalable =
      (runnable || needsPreparation(*version)) &&
      (hasScalableVectors(original) || hasScalableVectors(*version));
  bool hasHints = runnable && !listNamed(original, kSwizzleHint).empty();
  OwningOpRef<ModuleOp> unprepared =
      isScalable || hasHints ? version->clone() : nullptr;
  std::optional<Outcome> unchecked;
  if (Operation *op =
          runnable ? findAlteredUnknownOp(
                         original, *version,
                         std::bind_front(&Target::lacksDialect, options.target))
                   : nullptr)
    unchecked =
        Outcome::lacking(
            op->getName().getStringRef(),
            makeRemark(op->getLoc(), strfmt("an attribute of '{0}' is changed, "
                                            "which has no semantics here",
                                            op->getName())))
            .at(Stage::Interp);
  prepare(*version, getRunnable());
  if (!unchecked)
    unchecked = references.findUnchecked(*version);

  Judgement judgement;
  Outcome &outcome = judgement.outcome;
  if (executors.has(Executor::Interp) || budget.onlyInterprets)
    outcome = interpret(*version, budget);
  else
    outcome.result = Passed{Strength::Tested,
                            "only interp tries other inputs, or a proof",
                            {},
                            int64_t(references.runs.size())};
  if (isScalable && outcome.is<Miscompiled>())
    outcome.notes.push_back(
        {strfmt("it shows when vscale is {0}", vectorScale)});
  if (isScalable && outcome.is<Passed>())
    tryVectorScales(*unprepared, budget, outcome);
  std::optional<Outcome> withoutHints;
  if (hasHints && outcome.is<Miscompiled>())
    withoutHints = tryIgnoringHints(*unprepared, budget);
  if (withoutHints)
    outcome = *withoutHints;
  outcome.stage = Stage::Interp;
  if (outcome.is<Passed>() && !executors.getLowered().empty() &&
      !budget.onlyInterprets && !withoutHints)
    judgeLowered(std::move(version), budget, judgement);
  outcome.isRestructured = isRestructured;
  if (unchecked && outcome.is<Passed>())
    return {*unchecked};
  if (executors.getDevices().empty())
    outcome.requireExecution();
  if (outcome.is<Passed>())
    references.annotate(outcome);
  references.complete(outcome);
  return judgement;
}
