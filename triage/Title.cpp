#include "triage/Title.h"

#include "check/History.h"
#include "core/Pipeline.h"
#include "targets/Logs.h"
#include "triage/TraitTable.h"

using namespace forall;

/// Such as " in ExpandOpPattern::matchAndRewrite". Empty if the place is not
/// known.
static std::string describeSite(const Broke &crash) {
  std::string site = findCrashSite(crash.frames);
  if (!isSpecificSite(site))
    return "";
  // Namespaces start with a small letter here, and classes do not.
  StringRef name = site;
  while (name.contains("::") &&
         (llvm::isLower(name.front()) || name.starts_with("IREE::")))
    name = name.split("::").second;
  return " in " + name.str();
}

/// The first words of what the verifier said, without names and numbers, in
/// brackets. Empty if too little is left.
static std::string quoteComplaint(StringRef complaint) {
  constexpr size_t kLeastWords = 4, kMostWords = 9;
  std::string plain = normalizeComplaint(complaint);
  SmallVector<StringRef> words;
  llvm::SplitString(plain, words);
  words.truncate(std::min(words.size(), kMostWords));
  while (!words.empty() && words.back().size() <= 3)
    words.pop_back();
  return words.size() < kLeastWords ? "" : " (" + joined(words, " ") + ")";
}

static std::string describeFault(const Outcome &outcome) {
  const Broke &broke = outcome.as<Broke>();
  if (outcome.is<NotJudged>())
    return "gives suspect output";
  if (outcome.getVerdict() == Verdict::Hang)
    return "never ends";
  if (outcome.is(Breakage::Crash))
    return (broke.assertion.empty() ? "crashes" : "fails an assertion") +
           describeSite(broke);
  if (outcome.is<Broke>())
    return broke.kind == Breakage::UseBeforeDef ? "breaks dominance"
           : broke.op.empty()
               ? "produces invalid IR" + quoteComplaint(broke.complaint)
               : "builds an invalid " + broke.op;
  switch (outcome.as<Miscompiled>().kind) {
  case FaultKind::WrongValue:
    return "gives wrong values";
  case FaultKind::Race:
    return "introduces a race";
  case FaultKind::Divergence:
    return "makes a barrier that only some threads reach";
  case FaultKind::OutOfBounds:
    return "makes an access out of bounds";
  case FaultKind::Uninitialized:
    return "leaves values uninitialized";
  default:
    return "introduces undefined behavior";
  }
}

static SmallVector<StringRef> findWords(Trait::Role role,
                                        ArrayRef<std::string> traits) {
  SmallVector<StringRef> found;
  for (const Trait &trait : getAllTraits())
    if (trait.role == role && llvm::is_contained(traits, trait.name))
      found.push_back(trait.words);
  return found;
}

std::string forall::nameStep(const Finding &finding) {
  StringRef step = finding.stepName;
  if (step == kNoStep)
    return "reading and printing";
  auto stored = finding.files.find("case.mlir");
  if (!step.consume_front(kPassStep) || stored == finding.files.end())
    return step.str();
  // It applies a schedule that could not be taken apart, of which the last op
  // is the point.
  if (step.ends_with("-interpreter"))
    for (StringRef rest : llvm::reverse(llvm::to_vector(
             llvm::drop_begin(llvm::split(stored->second, "transform.")))))
      if (StringRef op = rest.take_while(
              [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
          op.contains('.') && op != "structured.match")
        return "transform." + op.str();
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

static bool differsOnlyInZeros(const Outcome &outcome) {
  const std::optional<OutputReport> &output = outcome.as<Miscompiled>().output;
  return output && outcome.getVerdict() == Verdict::Mismatch &&
         llvm::all_of(output->cells, [](const CellReport &cell) {
           return cell.state != "mismatch" ||
                  (StringRef(cell.expected).ltrim('-') == "0" &&
                   StringRef(cell.actual).ltrim('-') == "0");
         });
}

std::string forall::makeTitle(const Finding &finding,
                              std::vector<std::string> needed,
                              ArrayRef<std::string> ops) {
  constexpr size_t kMostNamed = 2;
  std::vector<std::string> traits = std::move(needed);
  // Plain tiling has shown which trait is the one that matters.
  StringRef cause = finding.cause;
  if (cause.starts_with("any tiling")) {
    traits.clear();
    for (StringRef trait : llvm::split(cause.rsplit(" with ").second, ", "))
      traits.push_back(trait.str());
    if (cause.contains("empty tile"))
      traits.emplace_back("empty-slice");
  }
  SmallVector<StringRef> subjects = findWords(Trait::Subject, traits),
                         conditions = findWords(Trait::Condition, traits);
  if (conditions.empty() || cause.starts_with("any tiling"))
    llvm::append_range(conditions, findWords(Trait::LesserCondition, traits));
  // A dispatch needs these to have any effect.
  auto isInterface = [](StringRef name) {
    return name.starts_with("hal.interface.") ||
           name.contains(".dispatch.tensor.") || name.ends_with("_buffer") ||
           name == "amdgpu.fat_raw_buffer_cast";
  };
  SmallVector<std::string> inner(ops);
  llvm::erase_if(inner, isInterface);
  // Reduction puts a fill in place of any op that is merely tiled.
  if (finding.outcome.is<Miscompiled>())
    llvm::erase(inner, "linalg.fill");
  // Among many ops, there is no telling which one matters.
  auto named = llvm::filter_to_vector(
      !inner.empty() && inner.size() <= kMostNamed ? ArrayRef(inner)
                                                   : ArrayRef(traits),
      [&](StringRef name) {
        return name.contains('.') && name != "linalg.generic" &&
               name != "tensor.empty" &&
               (finding.outcome.is<Broke>() || !name.starts_with("arith.") ||
                inner.size() == 1) &&
               !name.starts_with("unregistered.") &&
               (inner.empty() || !isInterface(name));
      });
  llvm::erase(named, finding.outcome.as<Broke>().op);
  if (subjects.empty() && conditions.empty() && named.size() <= kMostNamed)
    llvm::append_range(subjects, named);

  std::string title =
      (finding.innerPass.empty()
           ? nameStep(finding)
           : finding.innerPass + ", within " + nameStep(finding) + ",") +
      " " + describeFault(finding.outcome);
  if (!subjects.empty())
    title +=
        " on " + joined(ArrayRef(subjects).take_front(kMostNamed), " with ");
  if (!conditions.empty())
    title +=
        " when " + joined(ArrayRef(conditions).take_front(kMostNamed), " and ");
  if (finding.outcome.as<Miscompiled>().inputs == Inputs::Special)
    title += differsOnlyInZeros(finding.outcome)
                 ? ", in the sign of a zero"
                 : ", for NaN, an infinity or -0";
  return title;
}

/// Lower is more important.
static auto getRank(const Finding &finding) {
  StringRef step = finding.stepName;
  bool isTestOnly =
      step.starts_with("transform.test.") || step.starts_with("pass test-");
  bool breaks = !finding.outcome.is<Miscompiled>();
  // Only a user's own schedule applies a transform op.
  bool isTransformOp =
      step.starts_with("transform.") && !step.contains("canonicalization");
  return std::tuple(isTestOnly,
                    breaks || finding.outcome.as<Miscompiled>().inputs ==
                                  Inputs::Special,
                    isTransformOp, finding.isFlaky,
                    finding.stockStatus != "confirmed", -finding.hits);
}

bool forall::ranksHigher(const Finding &lhs, const Finding &rhs) {
  return std::pair(getRank(lhs), lhs.id) < std::pair(getRank(rhs), rhs.id);
}
