// In a run that samples, a structured op computes only the cells that are read.

#include "oracles/dialects/Structured.h"
#include "oracles/trials/sampling/Sample.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace forall;

void StructuredOp::findOutputLoops(linalg::LinalgOp op) {
  llvm::SmallBitVector all;
  for (OpOperand &init : op.getDpsInitsMutable()) {
    AffineMap map = op.getMatchingIndexingMap(&init);
    llvm::SmallBitVector used = getUnusedDimsBitVector(map).flip();
    if ((!op.hasPureTensorSemantics() && !op.hasPureBufferSemantics()) ||
        !map.isProjectedPermutation(/*allowZeroInResults=*/true) ||
        (!outputLoops.empty() && used != all))
      return outputLoops.clear();
    all = used;
    outputLoops.push_back(
        llvm::map_to_vector<4>(map.getResults(), [](AffineExpr expr) {
          auto loop = dyn_cast<AffineDimExpr>(expr);
          return loop ? int64_t(loop.getPosition()) : -1;
        }));
  }
}

Scalar StructuredOp::computeCell(Worker &w, Lazy &lazy, size_t result,
                                 int64_t cell) const {
  size_t numInputs = operands.size() - outputLoops.size();
  const View &own = *lazy.cursors[numInputs + result].view;
  Shape point(lazy.ranges.size()), counts = lazy.ranges;
  for (auto [loop, coordinate] :
       llvm::zip_equal(outputLoops[result], delinearize(cell, own.sizes))) {
    if (loop < 0 && coordinate > 0)
      return w.peek(*own.buffer, cell);
    if (loop >= 0) {
      point[loop] = coordinate;
      counts[loop] = 1;
    }
  }
  int64_t key = lazy.cursors[numInputs].locate(point);
  if (auto known = lazy.known.find(key); known != lazy.known.end())
    return lazy.kept[known->second + result];

  llvm::SaveAndRestore asker(w.current, lazy.origin);
  // The inits come first: they may go back through all iterations of a loop.
  SmallVector<Scalar, 2> totals;
  for (size_t i = numInputs; i < operands.size(); ++i)
    totals.push_back(operands[i].argument
                         ? w.peek(*lazy.cursors[i].view->buffer,
                                  lazy.cursors[i].locate(point))
                         : Scalar());
  Captures::Scope scope(w, captures, lazy.values);
  Shape inner = point;
  forEachPoint(counts, [&](ArrayRef<int64_t> step) {
    for (size_t loop = 0; loop < point.size(); ++loop)
      w[loopIndices[loop]].bits = inner[loop] = point[loop] + step[loop];
    for (auto [i, operand] : llvm::enumerate(operands)) {
      int64_t from = 0;
      if (!operand.argument)
        continue;
      Worker::require(i >= numInputs ||
                      locate(w, operand, lazy.cursors[i], inner, from));
      w[*operand.argument] = i >= numInputs
                                 ? totals[i - numInputs]
                                 : w.peek(*lazy.cursors[i].view->buffer, from);
    }
    Worker::require(w.call(body));
    for (auto [total, operand] :
         llvm::zip_equal(totals, ArrayRef(operands).drop_front(numInputs)))
      total = w[operand.yielded];
  });
  if (computes) {
    w.spend(kKeptCellSteps * int64_t(totals.size()));
    lazy.known[key] = lazy.kept.size();
    llvm::append_range(lazy.kept, totals);
  }
  return totals[result];
}

std::optional<Flow> StructuredOp::putOff(Worker &w) const {
  auto lazy = std::make_shared<Lazy>();
  lazy->values = captures.take(w);
  lazy->origin = w.current;
  bool readsLazy = false, isConstant = lazy->values.areConstant;
  for (const Operand &operand : operands)
    if (ViewPtr &view = lazy->cursors.emplace_back().view;
        operand.init.slot.isShaped) {
      view = w.view(operand.init.slot);
      readsLazy |= bool(view->buffer->lazy);
      // The host's own large memory can be replaced as a whole.
      isConstant &=
          !operand.mayCollide &&
          (results.empty() ? !w.team && !w.isTracked(*view->buffer) &&
                                 (view->buffer->lazy || !operand.isOutput)
                           : view->buffer->kind == Buffer::Constant);
    }
  if (!isConstant || w.machine.options.footprint)
    return std::nullopt;
  if (!findRanges(w, lazy->cursors, lazy->ranges))
    return Flow::Fault;
  if (int64_t count = countElements(lazy->ranges);
      count == 0 || (count <= kMostPlainCells && !readsLazy))
    return std::nullopt;
  for (auto [operand, cursor] : llvm::zip_equal(operands, lazy->cursors))
    if (operand.isLinear && (operand.argument || operand.isOutput) &&
        !prepare(w, operand, cursor, lazy->ranges))
      return Flow::Fault;
  if (results.empty() && sharesMemory(w, lazy->cursors, lazy->ranges))
    return std::nullopt;

  SmallVector<ViewPtr, 1> targets;
  for (auto [operand, cursor] : llvm::zip_equal(operands, lazy->cursors)) {
    if (operand.isOutput)
      targets.push_back(cursor.view);
    if (!results.empty() || !cursor.view)
      continue;
    cursor = {w.snapshot(*cursor.view)};
    if (operand.isLinear && (operand.argument || operand.isOutput))
      prepare(w, operand, cursor, lazy->ranges);
  }
  for (auto [result, target] : llvm::enumerate(targets)) {
    ViewPtr value = w.makeLazy(target->sizes,
                               [this, lazy, result](Worker &w, int64_t cell) {
                                 return computeCell(w, *lazy, result, cell);
                               });
    if (!results.empty())
      w.view(results[result]) = value;
    else if (!value || !w.copy(*value, *target))
      return Flow::Fault;
  }
  return Flow::Next;
}
