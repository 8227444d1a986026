#include "targets/Diagnostics.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace forall;

DiagnosticLog::DiagnosticLog(MLIRContext *context)
    : ScopedDiagnosticHandler(context) {
  setHandler([this](mlir::Diagnostic &diagnostic) {
    Remark remark = makeRemark(diagnostic.getLocation(), diagnostic.str());
    if (diagnostic.getSeverity() == DiagnosticSeverity::Warning) {
      warnings.push_back(remark.text);
    } else if (diagnostic.getSeverity() != DiagnosticSeverity::Error) {
      remarks.push_back(remark);
    } else {
      errors.push_back({remark});
      for (mlir::Diagnostic &note : diagnostic.getNotes())
        errors.back().push_back(makeRemark(note.getLocation(), note.str()));
    }
  });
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
      Broke broke = outcome.as<Broke>();
      broke.op = user->getName().getStringRef();
      outcome =
          Outcome::of(
              broke,
              makeRemark(
                  user->getLoc(),
                  strfmt(
                      "operand #{0} of '{1}', {2}, does not dominate this use",
                      use.getOperandNumber(), user->getName(), definition)))
              .at(Stage::Verify);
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

std::optional<Outcome> forall::findInvalidIR(Operation *root) {
  if (Operation *user = findUserOfFreedValue(root)) {
    StringRef name = user->getName().getStringRef();
    return Outcome::of(
               Broke{Breakage::FreedIR, name.str()},
               makeRemark(user->getLoc(),
                          "the output refers to freed IR in an operand of '" +
                              name + "'"))
        .at(Stage::Verify);
  }
  DiagnosticLog log(root->getContext());
  if (succeeded(verify(root)))
    return std::nullopt;
  Outcome outcome = log.toInvalidIR();
  if (outcome.is(Breakage::UseBeforeDef))
    nameDominanceError(root, outcome);
  return outcome;
}
