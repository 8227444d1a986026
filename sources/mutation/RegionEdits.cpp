// Edits that move ops into regions and out of them.

#include "sources/mutation/Mutant.h"
#include "sources/mutation/Sizes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

static bool isDispatch(Operation *op) { return isNamed(op, kDispatchRegion); }

static bool computesTensors(Operation *op) {
  return op->getNumResults() && !isDispatch(op) &&
         llvm::all_of(op->getResultTypes(), llvm::IsaPred<RankedTensorType>);
}

/// Makes a value that a dispatch region or a loop computes one that it
/// captures.
static bool hoistOp(Mutant &m) {
  Operation *op = m.pickOp([&](Operation *own) {
    Operation *parent = own->getParentOp();
    return computesTensors(own) &&
           (isDispatch(parent) || isa<scf::ForOp, scf::ForallOp>(parent)) &&
           llvm::none_of(listUsedValues(own), [&](Value value) {
             return value.getParentRegion() == own->getParentRegion();
           });
  });
  if (op)
    op->moveBefore(op->getParentOp());
  return op;
}

/// The reverse.
static bool sinkOp(Mutant &m) {
  auto findRegion = [](OpOperand &use) -> Operation * {
    Operation *producer = use.get().getDefiningOp();
    Operation *around =
        producer && computesTensors(producer)
            ? producer->getBlock()->findAncestorOpInBlock(*use.getOwner())
            : nullptr;
    return around && around != use.getOwner() &&
                   (isDispatch(around) ||
                    isa<scf::ForOp, scf::ForallOp>(around))
               ? around
               : nullptr;
  };
  OpOperand *use = m.pickUse(findRegion);
  if (!use)
    return false;
  Operation *producer = use->get().getDefiningOp();
  m.builder.setInsertionPointToStart(&findRegion(*use)->getRegion(0).front());
  use->set(m.builder.clone(*producer)->getResult(
      cast<OpResult>(use->get()).getResultNumber()));
  if (producer->use_empty())
    producer->erase();
  return true;
}

/// Only a seed that has dispatch regions shows that its pass expects them.
static bool wrapInDispatch(Mutant &m) {
  Operation *op = m.pickOp([&](Operation *own) {
    return isa<linalg::LinalgOp>(own) && own->getBlock() == &m.getBody() &&
           own->getNumResults() == 1 &&
           ShapedType::isStaticShape(getShape(own->getResult(0).getType()));
  });
  Operation *model = m.pickOp(isDispatch);
  if (!op || !model)
    return false;
  OperationState state(op->getLoc(), model->getName(), {},
                       op->getResultTypes());
  state.propertiesAttr = m.builder.getDictionaryAttr(m.builder.getNamedAttr(
      "operandSegmentSizes", m.builder.getDenseI32ArrayAttr({0, 0})));
  Block &body = state.addRegion()->emplaceBlock();
  state.addRegion();
  m.builder.setInsertionPoint(op);
  op->replaceAllUsesWith(m.builder.create(state));
  op->moveBefore(&body, body.end());
  m.builder.setInsertionPointToEnd(&body);
  m.builder.create(op->getLoc(), m.builder.getStringAttr("flow.return"),
                   op->getResults());
  return true;
}

bool mutation::crossRegion(Mutant &m) {
  constexpr Edit *kWays[] = {hoistOp, sinkOp, wrapInDispatch};
  return llvm::any_of(m.choices.permutation(std::size(kWays)),
                      [&](int64_t way) { return kWays[way](m); });
}

bool mutation::addPrologue(Mutant &m) {
  auto loop = m.pickOp<scf::ForOp>();
  if (!loop)
    return false;
  IRMapping values;
  values.map(loop.getInductionVar(), loop.getLowerBound());
  values.map(loop.getRegionIterArgs(), loop.getInitArgs());
  m.builder.setInsertionPoint(loop);
  if (m.choices.chance(60))
    for (Value used : listUsedValues(loop))
      if (auto buffer = used.getDefiningOp<memref::AllocOp>())
        OpBuilder(buffer).clone(*buffer, values);
  for (Operation &op : loop.getBody()->without_terminator())
    m.builder.clone(op, values);
  for (auto [init, yielded] :
       llvm::zip_equal(loop.getInitArgsMutable(), loop.getYieldedValues()))
    init.set(values.lookupOrDefault(yielded));
  return true;
}
