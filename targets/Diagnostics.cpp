#include "targets/Diagnostics.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace forall;

DiagnosticLog::DiagnosticLog(MLIRContext *context)
    : ScopedDiagnosticHandler(context) {
  setHandler([this](Diagnostic &diagnostic) {
    Remark remark = makeRemark(diagnostic.getLocation(), diagnostic.str());
    if (diagnostic.getSeverity() == DiagnosticSeverity::Warning) {
      warnings.push_back(remark.text);
    } else if (diagnostic.getSeverity() != DiagnosticSeverity::Error) {
      remarks.push_back(remark);
    } else {
      errors.push_back({remark});
      for (Diagnostic &note : diagnostic.getNotes())
        errors.back().push_back(makeRemark(note.getLocation(), note.str()));
    }
  });
}

Outcome DiagnosticLog::toOutcome(Verdict verdict, StringRef fallback) const {
  Outcome outcome = Outcome::make(verdict, fallback);
  if (!errors.empty()) {
    outcome.message = errors.front().front();
    outcome.notes.assign(errors.front().begin() + 1, errors.front().end());
  } else if (!remarks.empty()) {
    outcome.message = remarks.front();
  }
  return outcome;
}

bool forall::blamesPipeline(StringRef message) {
  return llvm::any_of(ArrayRef<StringRef>{"unknown pass or pass pipeline",
                                          "failed to add pass or pass pipeline",
                                          "unable to schedule pass",
                                          "trying to schedule"},
                      [&](StringRef words) { return message.contains(words); });
}

Outcome forall::explainUnreadable(Remark message) {
  // The linked MLIR has only a few ops of IREE's dialects.
  static const llvm::Regex lacks(
      "Dialect `[a-z_0-9]+' not found for custom op '([^']+)'|custom op "
      "'((iree_|transform\\.iree\\.)[^']+)' is unknown");
  SmallVector<StringRef> groups;
  if (!lacks.match(message.text, &groups))
    return {Verdict::BadInput, Stage::Input, std::move(message)};
  std::string op = groups[groups[1].empty() ? 2 : 1].str();
  message.text = "the compiler under test cannot read '" + op +
                 "'; if another tool can, name it with --target";
  return Outcome::lacking(op, std::move(message)).at(Stage::Input);
}

void forall::shorten(Remark &refusal) {
  constexpr size_t kLongest = 200;
  std::string &text = refusal.text;
  if (size_t end = std::min(text.find('\n'), kLongest); end < text.size())
    text = text.substr(0, end) + "...";
}

/// What `assert` or `llvm_unreachable` has printed, without its place, which
/// moves with each patch.
static std::string findAssertion(StringRef log) {
  if (StringRef rest = log.split("Assertion `").second.split('\n').first;
      rest.contains("' failed"))
    return rest.rsplit("' failed").first.str();
  auto [before, after] = log.split("UNREACHABLE executed");
  if (after.empty())
    return "";
  before = before.rtrim();
  return "unreachable: " + before.substr(before.rfind('\n') + 1).str();
}

Outcome forall::explainCompilerDeath(bool hung, double timeout, StringRef end,
                                     ArrayRef<std::string> frames,
                                     StringRef log) {
  std::string assertion = hung ? "" : findAssertion(log);
  constexpr size_t kNumFrames = 8;
  // Whether the verifier reports a dangling operand or dies of it depends on
  // what the heap holds.
  if (!hung && assertion.empty() && llvm::is_contained(frames, "mlir::verify"))
    return {Verdict::InvalidIR,
            Stage::Verify,
            {(kDanglingMessage + ": the verifier dies of " + end).str()}};
  Outcome outcome =
      hung ? Outcome::make(
                 Verdict::Hang,
                 strfmt("the compiler ran for more than {0} s; see --timeout",
                        llvm::format("%g", timeout)))
           : Outcome::make(Verdict::Crash, "the compiler died of " + end);
  outcome.stage = Stage::Transform;
  outcome.frames = frames.take_front(kNumFrames);
  if (!assertion.empty())
    outcome.message.text += ", as an assertion failed: " + assertion;
  outcome.assertion = std::move(assertion);
  return outcome;
}

bool forall::isSameProgram(Operation *lhs, Operation *rhs, bool ignoresHints) {
  return OperationEquivalence::isEquivalentTo(
      lhs, rhs,
      OperationEquivalence::IgnoreLocations |
          (ignoresHints ? OperationEquivalence::IgnoreDiscardableAttrs
                        : OperationEquivalence::None));
}

/// Each loop, barrier and structured op as a bracket, with a loop's arity.
static std::string sketch(Operation *root) {
  std::string text;
  root->walk([&](Operation *op, const WalkStage &stage) {
    if (op->getNumRegions() && stage.isBeforeAllRegions())
      text += "(" + std::to_string(op->getNumResults());
    if (op->getNumRegions() && stage.isAfterAllRegions())
      text += isa<LoopLikeOpInterface>(op) ? op->getName().getStringRef() : ")";
  });
  return text;
}

bool forall::differInStructure(Operation *lhs, Operation *rhs) {
  return sketch(lhs) != sketch(rhs);
}

/// The verifier says where a use and its definition are, but not what they are.
static void nameDominanceError(Operation *root, Outcome &outcome) {
  DominanceInfo dominance;
  root->walk<WalkOrder::PreOrder>([&](Operation *user) {
    for (OpOperand &use : user->getOpOperands()) {
      Value value = use.get();
      if (dominance.properlyDominates(value, user))
        continue;
      Operation *owner = value.getDefiningOp();
      std::string definition = strfmt(
          "{0} of '{1}'", owner ? "a result" : "a block argument",
          (owner ? owner : value.getParentBlock()->getParentOp())->getName());
      outcome.message = makeRemark(
          user->getLoc(),
          strfmt("operand #{0} of '{1}', {2}, does not dominate this use",
                 use.getOperandNumber(), user->getName(), definition));
      outcome.notes = {makeRemark(value.getLoc(), "defined here")};
      return WalkResult::interrupt();
    }
    return WalkResult::advance();
  });
}

/// The first op that uses a value which is not in `root` any more. What the
/// verifier makes of such a value depends on what the heap holds by now.
static Operation *findUserOfFreedValue(Operation *root) {
  llvm::SmallDenseSet<Value, 256> alive;
  root->walk([&](Block *block) {
    alive.insert_range(block->getArguments());
    for (Operation &op : *block)
      alive.insert_range(op.getResults());
  });
  Operation *user = nullptr;
  root->walk([&](Operation *op) {
    for (Value operand : op->getOperands())
      if (!user && operand && !alive.contains(operand))
        user = op;
  });
  return user;
}

std::optional<Outcome> forall::findInvalidIR(Operation *root,
                                             std::string *rawMessage) {
  if (Operation *user = findUserOfFreedValue(root))
    return Outcome{.verdict = Verdict::InvalidIR,
                   .message =
                       makeRemark(user->getLoc(),
                                  kDanglingMessage + " in an operand of '" +
                                      user->getName().getStringRef() + "'")};
  DiagnosticLog log(root->getContext());
  if (succeeded(verify(root)))
    return std::nullopt;
  Outcome outcome = log.toOutcome(Verdict::InvalidIR, "the IR does not verify");
  if (rawMessage)
    *rawMessage = outcome.message.text;
  if (StringRef(outcome.message.text).contains(kDominanceError))
    nameDominanceError(root, outcome);
  return outcome;
}
