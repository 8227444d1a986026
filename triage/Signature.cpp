#include "triage/Signature.h"

#include "core/Pipeline.h"
#include "targets/Logs.h"
#include "triage/TraitTable.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace forall;

std::string forall::getStepKind(StringRef stepName) {
  stepName.consume_front("transform.");
  return llvm::StringSwitch<StringRef>(stepName)
      .StartsWith("structured.tile_using_", "tile")
      .StartsWith("test.tile_using_", "tile")
      .EndsWith("parallel_partial_reduction", "tile-and-fuse")
      .StartsWith("structured.tile_reduction_using_", "tile-reduction")
      .Case("structured.split_reduction", "split-reduction")
      .Cases(
          {"structured.fuse", "test.fuse_and_yield", "test.fuse_using_forall"},
          "tile-and-fuse")
      .Case("structured.fuse_into_containing_op", "fuse-into-containing")
      .StartsWith("test.fuse_consumer", "fuse-consumer")
      .Case("loop.fuse_sibling", "fuse-sibling")
      .Cases({"iree.fuse_forall", "pass fuse-forall"}, "fuse-forall")
      .EndsWith("gpu-fuse-and-hoist-parallel-loops", "iree-fuse-and-hoist")
      .EndsWith("combine-value-semantic-barriers", "iree-combine-barriers")
      .EndsWith("gpu-distribute-forall", "iree-distribute")
      .Cases({"apply_patterns.canonicalization", "pass canonicalize"},
             "canonicalize")
      .Default(stepName)
      .str();
}

static constexpr StringRef kDanglingHandle = "dangling handle",
                           kMemoryError = "memory error",
                           kAssertion = "assertion: ",
                           kAfterLowering = "only after lowering",
                           kSpecialValues = "only with NaN, an infinity or -0";

/// A corrupt use list makes a compiler hang as readily as crash.
static bool isMemoryError(const Signature &signature) {
  return llvm::is_contained({Verdict::Crash, Verdict::Hang},
                            signature.verdicts.front()) ||
         llvm::is_contained(
             {StringRef(kFreedIR), kDanglingHandle, kMemoryError},
             signature.symptom);
}

std::string forall::findCrashSite(ArrayRef<std::string> frames) {
  static const llvm::Regex basic(
      "^llvm::|^std::|^XXH|ConversionTarget::|Operation(Legalizer|Converter)::|"
      "^mlir::(detail::|get|Attribute|Block|Op|Region|Type|"
      "Value)|::get[A-Z]|^mlir::(Affine(Map|Expr)|[A-Za-z]*(Type|Attr|Builder|"
      "Range)|Rewriter)|"
      "^mlir::(is|fold|match|decompose|dispatch)[A-Z][A-Za-z]*$|"
      "::(build|create|inferResultType|inferReturnTypes)$");
  for (const std::string &frame : frames)
    if (!basic.match(frame))
      return frame;
  return "";
}

bool forall::isSpecificSite(StringRef site) {
  // Below these, the function at fault has no name.
  static const llvm::Regex driver(
      "^mlir::(apply|Pattern|Pass|MlirOpt|verify|split|transform::(Transform|"
      "Apply|apply|detail))|"
      "Driver::|^mlir::iree_compiler::embed|^apply|^perform|^process");
  return !site.empty() && !driver.match(site);
}

/// Whether it is of a crash in one named function, which is then the bug.
static bool isCrashAtSite(const Signature &signature) {
  return signature.verdicts == std::vector{Verdict::Crash} &&
         !StringRef(signature.symptom).starts_with(kAssertion) &&
         signature.symptom != kDanglingHandle &&
         isSpecificSite(signature.symptom);
}

bool forall::hasDanglingHandle(const Outcome &outcome) {
  return llvm::is_contained(
      outcome.as<Broke>().frames,
      "mlir::transform::TransformState::recordOpHandleInvalidation");
}

Signature Signature::of(StringRef stepName, const Outcome &outcome,
                        std::vector<std::string> traits) {
  Signature signature{
      getStepKind(stepName), {outcome.getVerdict()}, "", std::move(traits)};
  if (outcome.is(Reason::SuspectOutput))
    return {signature.step, signature.verdicts,
            normalizeComplaint(outcome.as<NotJudged>().complaint)};
  if (outcome.is(Breakage::FreedIR))
    signature.symptom = kFreedIR;
  else if (outcome.getVerdict() == Verdict::InvalidIR)
    signature.symptom = normalizeComplaint(outcome.as<Broke>().complaint);
  else if (!outcome.as<Broke>().assertion.empty())
    signature.symptom = kAssertion.str() + outcome.as<Broke>().assertion;
  else if (hasDanglingHandle(outcome))
    signature.symptom = kDanglingHandle;
  else if (outcome.is(Breakage::Crash))
    signature.symptom = findCrashSite(outcome.as<Broke>().frames);
  else if (outcome.as<Miscompiled>().inputs == Inputs::Special)
    signature.symptom = kSpecialValues;
  else if (outcome.stage > Stage::Lower)
    signature.symptom = kAfterLowering;
  // Many shapes of access lead to the same mistake in the wiring. The
  // canonicalizer has other patterns for each.
  if (signature.step != "canonicalize" &&
      (isMemoryError(signature) || signature.symptom == kUseBeforeDef ||
       signature.symptom == kWrongRank) &&
      !llvm::all_of(signature.traits, isGeometric))
    llvm::erase_if(signature.traits, isGeometric);
  return signature;
}

bool Signature::matches(const Signature &failure) const {
  bool hasSymptom =
      symptom == failure.symptom || symptom == "*" ||
      (symptom == kMemoryError && isMemoryError(failure)) ||
      // It was written where the frames of a crash had no names.
      (symptom.empty() && failure.verdicts.front() == Verdict::Crash &&
       step == failure.step && isCrashAtSite(failure)) ||
      // Values that come out right by luck may not once lowered, or on NaN.
      (symptom.empty() && !traits.empty() &&
       llvm::is_contained({kAfterLowering, kSpecialValues}, failure.symptom));
  return (step == failure.step || step == "*") && hasSymptom &&
         llvm::is_contained(verdicts, failure.verdicts.front()) &&
         std::ranges::includes(failure.traits, traits);
}

Signature Signature::widen() const {
  static const std::vector<Verdict> wrongValues = {
      Verdict::Mismatch, Verdict::Undefined, Verdict::Race};
  // Whichever step has led there.
  if (isCrashAtSite(*this))
    return {"*", verdicts, symptom};
  Signature wide = *this;
  // One bug has as many forms as there are structured ops.
  auto isStructured = [](StringRef trait) {
    return trait.starts_with("linalg.") && !trait.ends_with("pack");
  };
  // What a verifier says of the output of a pass tells more than they do.
  if (!llvm::all_of(traits, isStructured) ||
      (StringRef(step).starts_with(kPassStep) && !isMemoryError(*this) &&
       verdicts.front() == Verdict::InvalidIR && symptom != kUseBeforeDef))
    llvm::erase_if(wide.traits, isStructured);
  if (llvm::is_contained(wrongValues, verdicts.front()))
    wide.verdicts = wrongValues;
  if (StringRef(symptom).starts_with(kAssertion)) {
    wide.traits.clear();
  } else if (isMemoryError(*this) && !traits.empty()) {
    wide.verdicts = {Verdict::Crash, Verdict::Hang, Verdict::InvalidIR};
    wide.symptom = kMemoryError;
  }
  return wide;
}

std::string Signature::getCause() const {
  if (StringRef(symptom).starts_with(kAssertion))
    return symptom;
  if (isCrashAtSite(*this))
    return "crash in " + symptom;
  Verdict verdict = verdicts.front();
  bool breaks = verdict == Verdict::InvalidIR || isMemoryError(*this);
  bool miscompiles = widen().verdicts.front() == Verdict::Mismatch;
  std::string text = step + ": " +
                     (miscompiles                       ? "wrong values"
                      : breaks && !traits.empty()       ? "crash or invalid IR"
                      : verdict == Verdict::Unsupported ? "suspect output"
                                                        : getName(verdict));
  if (!symptom.empty() && (traits.empty() || !breaks))
    text += " (" + symptom + ")";
  return traits.empty() ? text : text + " with " + joined(traits);
}

std::string Signature::describe() const {
  return step + ": " + joinNames(verdicts, "/") +
         (symptom.empty() ? "" : " (" + symptom + ")") +
         (traits.empty() ? "" : " with " + joined(traits));
}
