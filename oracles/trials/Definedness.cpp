#include "oracles/trials/Definedness.h"

#include "core/Operations.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace forall;

Outcome forall::blameOriginal(Outcome fault) {
  if (!fault.isFailure())
    return fault;
  fault.message.text = strfmt("the original program is {0}: {1}",
                              fault.is(FaultKind::Race) ? "racy" : "undefined",
                              fault.message.text);
  fault.result = NotJudged{Reason::BadInput};
  return fault;
}

static Outcome explainNoOutput(const Execution &execution, PoisonId poison) {
  const Strands &history = execution.history;
  Outcome problem = Outcome::make(
      Verdict::BadInput, "the original program defines no output element");
  if (execution.outputs.empty())
    return Outcome::of(
        NotJudged{Reason::NoOutputs, "a function with an output"},
        {"there is nothing to compare: the function has no "
         "result and no memref argument"});
  if (!poison)
    return problem;
  problem.notes.push_back(history.explain(poison).message);
  if (Operation *origin = history.getOrigin(poison); givesFreshMemory(origin))
    problem.message.text +=
        strfmt(": it computes from the contents of '{0}', which are undefined; "
               "--fill-empty gives them fixed values",
               origin->getName());
  return problem;
}

void forall::judgeOriginal(Reference &reference, bool mayLackOutputs) {
  const Execution &execution = reference.execution;
  if (execution.fault) {
    reference.problem = blameOriginal(*execution.fault);
    if (reference.problem->getVerdict() == Verdict::BadInput &&
        llvm::any_of(execution.calls, [](const Call &call) {
          return call.op->getNumResults();
        })) {
      reference.problem->result = NotJudged{Reason::Unsupported};
      reference.problem->notes.push_back(
          {"this may come from the results that were made up for a function "
           "without a body"});
    }
    return;
  }
  int64_t total = 0;
  PoisonId worst = 0;
  for (const Output &output : execution.outputs) {
    if (output.isOptional)
      continue;
    total += int64_t(output.value.cells.size());
    for (Scalar cell : output.value.cells) {
      worst = std::max(worst, cell.poison);
      reference.numUndefined += cell.poison != 0;
    }
  }
  if (Strands::isRace(worst))
    reference.problem = blameOriginal(execution.history.explain(worst));
  else if (reference.numUndefined == total && execution.calls.empty() &&
           !(mayLackOutputs && execution.outputs.empty()))
    reference.problem = explainNoOutput(execution, worst);
}

double Reference::getDefinedShare() const {
  size_t total = execution.calls.size();
  for (const Output &output : execution.outputs)
    total += output.isOptional ? 0 : output.value.cells.size();
  return problem
             ? 0
             : 1 - double(numUndefined) / double(std::max<size_t>(total, 1));
}

bool forall::usesOnlyUnwrittenMemory(const Execution &execution) {
  if (execution.fault)
    return execution.fault->is(FaultKind::Uninitialized) &&
           (execution.fault->as<Miscompiled>().op ==
                tensor::EmptyOp::getOperationName() ||
            (execution.outputs.empty() &&
             execution.fault->as<Miscompiled>().op ==
                 memref::AllocOp::getOperationName()));
  auto isFresh = [&](Scalar cell) {
    return cell.poison && !Strands::isRace(cell.poison) &&
           givesFreshMemory(execution.history.getOrigin(cell.poison));
  };
  auto isLost = [&](const Output &output) {
    return !output.value.cells.empty() &&
           llvm::all_of(output.value.cells, isFresh);
  };
  return llvm::any_of(execution.outputs, isLost) &&
         llvm::all_of(execution.outputs, [&](const Output &output) {
           return output.argument || output.value.cells.empty() ||
                  isLost(output);
         });
}

bool forall::hasOutputs(func::FuncOp function) {
  return function.getNumResults() ||
         llvm::any_of(function.getArgumentTypes(),
                      llvm::IsaPred<BaseMemRefType>) ||
         function
             .walk([](Operation *op) {
               return WalkResult(success(!isa<func::CallOp>(op) &&
                                         !isNamed(op, "vector.print")));
             })
             .wasInterrupted();
}
