#include "targets/Schedule.h"

#include "compiler/TransformOps.h"
#include "core/Pipeline.h"

using namespace mlir;
using namespace forall;

transform::NamedSequenceOp forall::findSchedule(ModuleOp module) {
  for (Operation &op : module) {
    auto sequence = dyn_cast<transform::NamedSequenceOp>(op);
    if (auto inner = dyn_cast<ModuleOp>(op))
      sequence = findSchedule(inner);
    if (sequence && !sequence.isExternal() &&
        sequence.getSymName() ==
            transform::TransformDialect::kTransformEntryPointSymbolName)
      return sequence;
  }
  return nullptr;
}

Operation *forall::findStrayOp(ModuleOp module) {
  Operation *stray = nullptr;
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa_and_nonnull<transform::NamedSequenceOp>(op->getParentOp()) &&
        !isa<transform::TransformOpInterface, transform::YieldOp>(op))
      stray = op;
    return isa<ModuleOp, transform::NamedSequenceOp>(op) ? WalkResult::advance()
                                                         : WalkResult::skip();
  });
  return stray;
}

static bool isCheckpoint(Operation *op) {
  auto call = dyn_cast<transform::IncludeOp>(op);
  return call && call.getTarget().getLeafReference() == "checkpoint";
}

static bool isStep(Operation *op) {
  auto step = dyn_cast<transform::TransformOpInterface>(op);
  return step && !isCheckpoint(op) &&
         (isa<transform::IncludeOp>(op) || transform::doesModifyPayload(step));
}

SmallVector<Operation *> forall::getSteps(ModuleOp module) {
  transform::NamedSequenceOp schedule = findSchedule(module);
  if (!schedule)
    return {};
  return llvm::filter_to_vector(
      llvm::make_pointer_range(schedule.getBody().front()), isStep);
}

SmallVector<unsigned> forall::getCheckpoints(ModuleOp module) {
  SmallVector<unsigned> counts;
  unsigned count = 0;
  if (transform::NamedSequenceOp schedule = findSchedule(module);
      schedule && !schedule.getOps<transform::IncludeOp>().empty())
    for (Operation &op : schedule.getBody().front()) {
      count += isStep(&op);
      if (isCheckpoint(&op))
        counts.push_back(count);
    }
  return counts;
}

void forall::pauseAtCheckpoints(ModuleOp module) {
  for (Operation &op : findSchedule(module).getBody().front())
    if (isCheckpoint(&op)) {
      OpBuilder builder(op.getNextNode());
      PauseOp::create(builder, op.getLoc());
    }
}

int64_t forall::getLargestSize(ModuleOp module) {
  int64_t largest = 0;
  if (transform::NamedSequenceOp schedule = findSchedule(module))
    schedule->getParentOp()->walk([&](transform::TransformOpInterface op) {
      op->getAttrDictionary().walk([&](Attribute attribute) {
        if (auto number = dyn_cast<IntegerAttr>(attribute))
          largest =
              std::max(largest, number.getValue().trySExtValue().value_or(0));
        if (auto list = dyn_cast<DenseI64ArrayAttr>(attribute))
          for (int64_t size : list.asArrayRef())
            largest = std::max(largest, size);
      });
    });
  return largest;
}

std::string forall::getStepName(Operation *step) {
  if (auto pass = dyn_cast<transform::ApplyRegisteredPassOp>(step))
    return kPassStep.str() + pass.getPassName().str();
  if (auto fault = dyn_cast<InjectFaultOp>(step))
    return "fault " + fault.getFault().str();
  if (auto call = dyn_cast<transform::IncludeOp>(step))
    return "@" + call.getTarget().getLeafReference().str();
  if (isa<transform::ApplyPatternsOp>(step) && !step->getRegion(0).empty() &&
      llvm::hasSingleElement(step->getRegion(0).front()))
    step = &step->getRegion(0).front().front();
  return step->getName().getStringRef().str();
}

void forall::keepSteps(ModuleOp module, unsigned count) {
  if (count == UINT_MAX)
    return;
  SmallVector<Operation *> steps = getSteps(module);
  if (count >= steps.size())
    return;
  Operation *yield = steps[count]->getBlock()->getTerminator();
  yield->setOperands({});
  auto schedule = cast<transform::NamedSequenceOp>(yield->getParentOp());
  schedule.setType(
      FunctionType::get(module.getContext(), schedule.getArgumentTypes(), {}));
  for (bool last = false; !last;) {
    last = yield->getPrevNode() == steps[count];
    yield->getPrevNode()->erase();
  }
}

void forall::suppressFailures(ModuleOp module) {
  transform::NamedSequenceOp inner = findSchedule(module);
  if (!inner)
    return;
  // A sequence that suppresses goes on after a failure, so it takes two.
  ImplicitLocOpBuilder builder(inner.getLoc(), inner);
  builder.setInsertionPointAfter(inner);
  auto outer =
      cast<transform::NamedSequenceOp>(builder.cloneWithoutRegions(*inner));
  outer.setType(builder.getFunctionType(inner.getArgumentTypes(), {}));
  Block *entry = outer.addEntryBlock();
  inner.setSymName("forall_fuzz_schedule");
  builder.setInsertionPointToStart(entry);
  transform::SequenceOp::create(
      builder, TypeRange(), transform::FailurePropagationMode::Suppress,
      entry->getArgument(0),
      [&](OpBuilder &body, Location loc, BlockArgument root) {
        transform::IncludeOp::create(
            body, loc, inner.getResultTypes(), SymbolRefAttr::get(inner),
            transform::FailurePropagationMode::Propagate, root, ArrayAttr(),
            ArrayAttr());
        transform::YieldOp::create(body, loc);
      });
  transform::YieldOp::create(builder);
}

std::string forall::getOperandMark(unsigned operand) {
  return "fuzz.operand" + std::to_string(operand);
}

void forall::markOperands(ModuleOp module, unsigned number) {
  Operation *step = getSteps(module)[number];
  OpBuilder builder(step);
  unsigned numMarks = 0;
  for (OpOperand &handle : step->getOpOperands())
    if (isa<transform::TransformHandleTypeInterface>(handle.get().getType())) {
      transform::AnnotateOp::create(
          builder, step->getLoc(), handle.get(),
          getOperandMark(std::min(handle.getOperandNumber(), 1U)), Value());
      ++numMarks;
    }
  keepSteps(module, number + numMarks);
}

void forall::eraseSchedule(ModuleOp module) {
  for (Operation &op : llvm::make_early_inc_range(module)) {
    auto inner = dyn_cast<ModuleOp>(op);
    if (inner)
      eraseSchedule(inner);
    if (inner ? inner.getBody()->empty()
              : isa<transform::NamedSequenceOp, transform::SequenceOp>(op))
      op.erase();
  }
}

bool forall::holdsOnlySequences(Operation *op) {
  auto inner = dyn_cast<ModuleOp>(op);
  return inner ? llvm::all_of(inner, llvm::IsaPred<transform::NamedSequenceOp>)
               : isa<transform::NamedSequenceOp>(op);
}

OwningOpRef<ModuleOp> forall::detachSchedule(ModuleOp module) {
  Block &body = *module.getBody();
  auto last = body.empty() ? nullptr : dyn_cast<ModuleOp>(body.back());
  if (!last || !holdsOnlySequences(last) ||
      llvm::any_of(llvm::drop_end(body),
                   llvm::IsaPred<ModuleOp, transform::NamedSequenceOp>))
    return nullptr;
  last->remove();
  return last;
}

OwningOpRef<ModuleOp> forall::clonePayload(ModuleOp module) {
  OwningOpRef<ModuleOp> payload = module.clone();
  eraseSchedule(*payload);
  return payload;
}

SmallVector<func::FuncOp> forall::getFunctions(ModuleOp module) {
  SmallVector<func::FuncOp> functions;
  module.walk<WalkOrder::PreOrder>([&](func::FuncOp function) {
    if (!function.isExternal())
      functions.push_back(function);
    return WalkResult::skip();
  });
  return functions;
}

SmallVector<func::FuncOp> forall::getEntryPoints(ModuleOp module) {
  SmallVector<func::FuncOp> functions = getFunctions(module);
  if (functions.size() < 2)
    return functions;
  DenseSet<std::pair<Operation *, StringRef>> called;
  for (func::FuncOp caller : functions)
    caller.walk([&](func::CallOp call) {
      if (caller.getName() != call.getCallee())
        called.insert({caller->getParentOp(), call.getCallee()});
    });
  llvm::erase_if(functions, [&](func::FuncOp function) {
    return called.contains({function->getParentOp(), function.getName()});
  });
  return functions;
}
