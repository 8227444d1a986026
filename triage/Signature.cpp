#include "triage/Signature.h"

#include "core/Files.h"
#include "targets/Diagnostics.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace forall;
namespace json = llvm::json;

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

static constexpr StringRef kFreedIR = "freed IR",
                           kDanglingHandle = "dangling handle",
                           kMemoryError = "memory error",
                           kUseBeforeDef = "use before definition",
                           kWrongRank = "wrong rank",
                           kAssertion = "assertion: ",
                           kAfterLowering = "only after lowering",
                           kSpecialValues = "only with NaN, an infinity or -0";

/// A corrupt use list makes a compiler hang as readily as crash.
static bool isMemoryError(const Signature &signature) {
  return llvm::is_contained({Verdict::Crash, Verdict::Hang},
                            signature.verdicts.front()) ||
         llvm::is_contained({kFreedIR, kDanglingHandle, kMemoryError},
                            signature.symptom);
}

/// Whether `trait` is about which elements ops touch, not how ops are wired.
static bool isGeometric(StringRef trait) {
  return trait.ends_with("-map") || trait.ends_with("-slice") ||
         trait.ends_with("pack") ||
         (trait.ends_with("reduction") && trait != "partial-reduction") ||
         llvm::is_contained({"index", "inner-parallel", "num-threads",
                             "partial-cover", "repeated-read", "softmax"},
                            trait);
}

std::string forall::normalizeMessage(StringRef message) {
  if (message.contains("does not dominate"))
    return kUseBeforeDef.str();
  if (message.starts_with(kDanglingMessage) || message.contains("null operand"))
    return kFreedIR.str();
  // Each op words these in its own way.
  if (message.contains(" rank ") || message.contains("offset values"))
    return kWrongRank.str();
  if (message.contains("type mismatch between") ||
      message.contains("type of return operand") ||
      message.contains("to match type of corresponding result"))
    return "wrong type";
  if (message.contains("has shape's dimension") ||
      message.contains("result less than 0") ||
      message.contains("dimensions") || message.contains("size mismatch") ||
      message.contains("static value of"))
    return "wrong shape";
  static const llvm::Regex varying(
      "^'[^']*' op |\\('[^']*'\\)|\\([^()']*\\)| '[^']*'|[a-z]+<[^ "
      "]*>|#?[0-9]+| in function .*");
  std::string text = message.split('\n').first.str();
  while (varying.match(text))
    text = varying.sub("", text);
  SmallVector<StringRef> words;
  llvm::SplitString(text, words, " ");
  return joined(words, " ");
}

std::string forall::findCrashSite(ArrayRef<std::string> frames) {
  static const llvm::Regex basic(
      "^llvm::|^std::|^mlir::(detail::|get|Attribute|Block|Op|Region|Type|"
      "Value)|::get[A-Z]");
  for (const std::string &frame : frames)
    if (!basic.match(frame))
      return frame;
  return "";
}

bool forall::hasDanglingHandle(const Outcome &outcome) {
  return llvm::is_contained(
      outcome.frames,
      "mlir::transform::TransformState::recordOpHandleInvalidation");
}

Signature Signature::of(StringRef stepName, const Outcome &outcome,
                        std::vector<std::string> traits) {
  Signature signature{
      getStepKind(stepName), {outcome.verdict}, "", std::move(traits)};
  if (outcome.verdict == Verdict::InvalidIR)
    signature.symptom = normalizeMessage(outcome.message.text);
  else if (!outcome.assertion.empty())
    signature.symptom = kAssertion.str() + outcome.assertion;
  else if (hasDanglingHandle(outcome))
    signature.symptom = kDanglingHandle;
  else if (outcome.verdict == Verdict::Crash)
    signature.symptom = findCrashSite(outcome.frames);
  else if (outcome.inputs == Inputs::Special)
    signature.symptom = kSpecialValues;
  else if (outcome.stage > Stage::Lower)
    signature.symptom = kAfterLowering;
  // Many shapes of access lead to the same mistake in the wiring.
  if ((isMemoryError(signature) || signature.symptom == kUseBeforeDef ||
       signature.symptom == kWrongRank) &&
      !llvm::all_of(signature.traits, isGeometric))
    llvm::erase_if(signature.traits, isGeometric);
  return signature;
}

bool Signature::matches(const Signature &failure) const {
  bool hasSymptom =
      symptom == failure.symptom || symptom == "*" ||
      (symptom == kMemoryError && isMemoryError(failure)) ||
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
  Signature wide = *this;
  // One bug has as many forms as there are structured ops.
  auto isStructured = [](StringRef trait) {
    return trait.starts_with("linalg.") && !trait.ends_with("pack");
  };
  if (!llvm::all_of(traits, isStructured))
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
  Verdict verdict = verdicts.front();
  bool breaks = verdict == Verdict::InvalidIR || isMemoryError(*this);
  bool miscompiles = widen().verdicts.front() == Verdict::Mismatch;
  std::string text = step + ": " +
                     (miscompiles                 ? "wrong values"
                      : breaks && !traits.empty() ? "crash or invalid IR"
                                                  : getName(verdict).str());
  if (!symptom.empty() && (traits.empty() || !breaks))
    text += " (" + symptom + ")";
  return traits.empty() ? text : text + " with " + joined(traits);
}

std::string Signature::describe() const {
  return step + ": " + joinNames(verdicts, "/") +
         (symptom.empty() ? "" : " (" + symptom + ")") +
         (traits.empty() ? "" : " with " + joined(traits));
}

json::Value forall::toJSON(const Signature &signature) {
  return json::Object{{"step", jsonText(signature.step)},
                      {"verdicts", signature.verdicts},
                      {"symptom", jsonText(signature.symptom)},
                      {"traits", signature.traits}};
}

bool forall::fromJSON(const json::Value &value, Signature &signature,
                      json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("step", signature.step) &&
         fields.map("verdicts", signature.verdicts) &&
         fields.map("symptom", signature.symptom) &&
         fields.map("traits", signature.traits);
}
