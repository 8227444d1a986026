// The linalg dialect. Every structured op runs through its indexing maps and
// its body; the others have semantics of their own.

#include "oracles/AffineFunction.h"
#include "oracles/ScalarKernel.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace forall;

namespace {
class StructuredOp {
public:
  StructuredOp(Decoder &d, linalg::LinalgOp op);
  Flow operator()(Worker &w) const;

private:
  struct Operand {
    Init init;
    AffineMap map;
    SmallVector<AffineFunction, 1> indices;
    bool isOutput, isTensor, isLinear;
    /// The block argument, if the body reads it.
    std::optional<Slot> argument;
    Slot yielded;
  };
  /// An operand of one execution. With a linear map, the cell at a point is
  /// `base` plus the point times `steps`.
  struct Cursor {
    ViewPtr view;
    int64_t base = 0;
    Shape steps;
  };

  bool findRanges(Worker &w, ArrayRef<Cursor> cursors, Shape &ranges) const;
  static bool prepare(Worker &w, const Operand &operand, Cursor &cursor,
                      ArrayRef<int64_t> ranges);
  static bool locate(Worker &w, const Operand &operand, const Cursor &cursor,
                     ArrayRef<int64_t> point, int64_t &cell);

  SmallVector<Operand, 3> operands;
  Slots loopIndices, results;
  Label body;
};
} // namespace

StructuredOp::StructuredOp(Decoder &d, linalg::LinalgOp op)
    : results(d.slots(op->getResults())) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  for (unsigned i = 0; i < maps.front().getNumDims(); ++i)
    loopIndices.push_back(d.newSlot());
  for (auto [operand, map] : llvm::zip_equal(op->getOpOperands(), maps)) {
    Operand &entry = operands.emplace_back();
    entry.isOutput = op.isDpsInit(&operand);
    entry.init = entry.isOutput ? d.init(operand) : Init{d.slot(operand.get())};
    entry.map = map;
    entry.indices = AffineFunction::compile(map);
    entry.isTensor = isa<TensorType>(operand.get().getType());
    entry.isLinear =
        llvm::all_of(entry.indices, std::mem_fn(&AffineFunction::isLinear));
  }
  for (auto [operand, argument] : llvm::zip_equal(
           op.getOpOperandsMatchingBBargs(), op.getBlock()->getArguments())) {
    Operand &entry = operands[operand->getOperandNumber()];
    if (!entry.init.slot.isShaped)
      d.alias(argument, entry.init.slot);
    else if (!argument.use_empty())
      entry.argument = d.slot(argument);
  }
  llvm::SaveAndRestore outer(d.linalgIndices, loopIndices);
  Slots yielded;
  body = d.decodeScalarBody(op->getRegion(0), yielded);
  for (auto [entry, slot] :
       llvm::zip(llvm::reverse(operands), llvm::reverse(yielded)))
    entry.yielded = slot;
}

/// A loop runs over the first operand dimension that it alone indexes.
bool StructuredOp::findRanges(Worker &w, ArrayRef<Cursor> cursors,
                              Shape &ranges) const {
  ranges.assign(loopIndices.size(), -1);
  for (auto [operand, cursor] : llvm::zip_equal(operands, cursors)) {
    for (auto [i, expr] : llvm::enumerate(operand.map.getResults())) {
      auto dim = dyn_cast<AffineDimExpr>(expr);
      if (!dim)
        continue;
      int64_t &range = ranges[dim.getPosition()], size = cursor.view->sizes[i];
      if (range < 0) {
        range = size;
      } else if (range != size && w.machine.options.strictShapes) {
        w.fail(Verdict::Undefined,
               strfmt("the operands of '{0}' disagree on loop {1}: {2} or {3}",
                      w.getOp()->getName(), dim.getPosition(), range, size));
        return false;
      }
    }
  }
  if (!llvm::is_contained(ranges, -1))
    return true;
  w.fail(Verdict::Unsupported, strfmt("no operand of '{0}' gives the range of "
                                      "each loop",
                                      w.getOp()->getName()));
  return false;
}

/// Checks the corners of a linear access, so that its points need no check.
bool StructuredOp::prepare(Worker &w, const Operand &operand, Cursor &cursor,
                           ArrayRef<int64_t> ranges) {
  const View &view = *cursor.view;
  Shape lowest, highest;
  cursor.base = view.offset;
  cursor.steps.assign(ranges.size(), 0);
  for (auto [index, stride] : llvm::zip_equal(operand.indices, view.strides)) {
    lowest.push_back(index.constant);
    highest.push_back(index.constant);
    cursor.base += index.constant * stride;
    for (size_t loop = 0; loop < ranges.size(); ++loop) {
      int64_t factor = index.coefficients[loop];
      (factor < 0 ? lowest : highest).back() += factor * (ranges[loop] - 1);
      cursor.steps[loop] += factor * stride;
    }
  }
  return w.checkBounds(view, highest) && w.checkBounds(view, lowest);
}

bool StructuredOp::locate(Worker &w, const Operand &operand,
                          const Cursor &cursor, ArrayRef<int64_t> point,
                          int64_t &cell) {
  if (operand.isLinear) {
    cell = cursor.base;
    for (size_t loop = 0; loop < point.size(); ++loop)
      cell += point[loop] * cursor.steps[loop];
    return true;
  }
  Shape element;
  for (const AffineFunction &index : operand.indices)
    element.push_back(index(point).value_or(-1));
  cell = cursor.view->locate(element);
  return w.checkBounds(*cursor.view, element);
}

Flow StructuredOp::operator()(Worker &w) const {
  SmallVector<Cursor, 3> cursors(operands.size());
  for (auto [operand, cursor] : llvm::zip_equal(operands, cursors))
    if (operand.init.slot.isShaped)
      cursor.view =
          operand.isOutput ? w.update(operand.init) : w.view(operand.init.slot);
  // A tensor keeps its old value even while its buffer is being updated.
  for (auto [input, from] : llvm::zip_equal(operands, cursors))
    for (auto [output, to] : llvm::zip_equal(operands, cursors))
      if (!input.isOutput && input.isTensor && input.argument &&
          output.isOutput && from.view->buffer == to.view->buffer)
        from.view = w.snapshot(*from.view);

  Shape ranges;
  if (!findRanges(w, cursors, ranges))
    return Flow::Fault;
  SmallVector<std::pair<const Operand *, const Cursor *>, 4> reads, writes;
  for (auto [operand, cursor] : llvm::zip_equal(operands, cursors)) {
    // Tiling takes slices even of an operand that the body ignores.
    bool isChecked = operand.argument || operand.isOutput ||
                     (cursor.view && w.machine.options.strictShapes);
    if (llvm::is_contained(ranges, 0) || !isChecked)
      continue;
    int64_t cell = 0;
    if (operand.isLinear ? !prepare(w, operand, cursor, ranges)
                         : !operand.argument &&
                               !allPoints(ranges, [&](ArrayRef<int64_t> point) {
                                 return locate(w, operand, cursor, point, cell);
                               }))
      return Flow::Fault;
    if (operand.argument)
      reads.emplace_back(&operand, &cursor);
    if (operand.isOutput)
      writes.emplace_back(&operand, &cursor);
  }

  bool finished = allPoints(ranges, [&](ArrayRef<int64_t> point) {
    int64_t cell = 0;
    for (size_t loop = 0; loop < point.size(); ++loop)
      w[loopIndices[loop]].bits = point[loop];
    for (auto [operand, cursor] : reads) {
      if (!locate(w, *operand, *cursor, point, cell))
        return false;
      w[*operand->argument] = w.load(*cursor->view->buffer, cell);
    }
    if (!w.call(body))
      return false;
    for (auto [operand, cursor] : writes) {
      if (!locate(w, *operand, *cursor, point, cell))
        return false;
      w.store(*cursor->view->buffer, cell, w[operand->yielded]);
    }
    return true;
  });
  const Slot *result = results.begin();
  for (auto [operand, cursor] : llvm::zip_equal(operands, cursors))
    if (operand.isOutput && operand.isTensor && result != results.end())
      w.view(*result++) = std::move(cursor.view);
  return nextIf(finished);
}

static void decodeStructured(Decoder &d, Operation *op) {
  if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<VectorType>))
    return d.emitUnsupported("has no semantics on vectors here");
  StructuredOp run(d, cast<linalg::LinalgOp>(op));
  d.emit(std::move(run));
}

static void decodeIndex(Decoder &d, linalg::IndexOp op) {
  d.alias(op, d.linalgIndices[op.getDim()]);
}

/// Emits an op that sets its init, operand 1, from its input, operand 0.
static void
emitUpdate(Decoder &d, Operation *op,
           std::function<bool(Worker &, const View &, const View &)> compute) {
  d.emit([in = d.slot(op->getOperand(0)), init = d.init(op->getOpOperand(1)),
          out = d.slots(op->getResults()),
          compute = std::move(compute)](Worker &w) {
    ViewPtr source = w.read(in), destination = w.update(init);
    if (!compute(w, *source, *destination))
      return Flow::Fault;
    return out.empty() ? Flow::Next : w.give(out.front(), destination);
  });
}

namespace {
/// How `linalg.pack` and `linalg.unpack` cut a tensor into tiles.
struct Tiling {
  template <typename OpT>
  Tiling(Decoder &d, OpT op, size_t rank)
      : outerOrder(op.getOuterDimsPerm()), tiledDims(op.getInnerDimsPos()),
        tileSlots(d.slots(op.getMixedTiles())) {
    if (outerOrder.empty())
      outerOrder = llvm::to_vector<4>(llvm::seq<int64_t>(int64_t(rank)));
  }

  /// Calls `visit` on each point of `packed` and the point that it stands for.
  template <typename Fn>
  bool walk(Worker &w, const View &packed, const View &plain, Fn visit) const {
    Shape tiles, covered(plain.rank()), element(plain.rank());
    if (!w.observe(tileSlots, tiles, "a size"))
      return false;
    for (auto [i, dim] : llvm::enumerate(outerOrder))
      covered[dim] = packed.sizes[i];
    bool fits =
        ArrayRef(packed.sizes).take_back(tiles.size()) == ArrayRef(tiles);
    for (auto [dim, tile] : llvm::zip_equal(tiledDims, tiles))
      covered[dim] *= tile;
    for (auto [has, needs] : llvm::zip_equal(covered, plain.sizes))
      fits &= has >= needs || (isa<linalg::PackOp>(w.getOp()) &&
                               !w.machine.options.strictShapes);
    if (!fits && !(packed.empty() && plain.empty())) {
      w.fail(Verdict::Undefined,
             strfmt("'{0}' is out of bounds: tiles [{1}] do not relate shape "
                    "[{2}] to shape [{3}]",
                    w.getOp()->getName(), joined(tiles), joined(plain.sizes),
                    joined(packed.sizes)));
      return false;
    }
    forEachPoint(packed.sizes, [&](ArrayRef<int64_t> point) {
      for (auto [i, dim] : llvm::enumerate(outerOrder))
        element[dim] = point[i];
      for (auto [i, dim] : llvm::enumerate(tiledDims))
        element[dim] = element[dim] * tiles[i] + point[plain.rank() + i];
      visit(point, element);
    });
    return true;
  }

  Shape outerOrder, tiledDims;
  Slots tileSlots;
};
} // namespace

static void decodePack(Decoder &d, linalg::PackOp op) {
  std::optional<Slot> padding;
  if (op.getPaddingValue())
    padding = d.slot(op.getPaddingValue());
  emitUpdate(d, op,
             [tiling = Tiling(d, op, op.getSourceRank()),
              padding](Worker &w, const View &plain, const View &packed) {
               return tiling.walk(
                   w, packed, plain, [&](auto point, auto &element) {
                     w.store(*packed.buffer, packed.locate(point),
                             plain.contains(element) ? plain.at(element)
                             : padding ? w[*padding]
                                       : w.makePoison("missing padding"));
                   });
             });
}

static void decodeUnpack(Decoder &d, linalg::UnPackOp op) {
  emitUpdate(
      d, op,
      [tiling = Tiling(d, op, op.getDestRank())](Worker &w, const View &packed,
                                                 const View &plain) {
        return tiling.walk(w, packed, plain, [&](auto point, auto &element) {
          if (plain.contains(element))
            w.store(*plain.buffer, plain.locate(element), packed.at(point));
        });
      });
}

static void decodeSoftmax(Decoder &d, linalg::SoftmaxOp op) {
  ElementType type = d.elementType(op.getInput());
  if (!type.isFloat())
    return d.emitUnsupported("has no semantics on integers");
  emitUpdate(d, op,
             [dim = op.getDimension(), max = getKernel("arith.maxnumf", type),
              subtract = getKernel("arith.subf", type),
              exp = getKernel("math.exp", type),
              add = getKernel("arith.addf", type),
              divide = getKernel("arith.divf", type)](Worker &w, const View &in,
                                                      const View &out) {
               ViewPtr result = w.snapshot(in);
               Shape rows = in.sizes;
               rows[dim] = std::min<int64_t>(rows[dim], 1);
               forEachPoint(rows, [&](ArrayRef<int64_t> first) {
                 SmallVector<Scalar *> row;
                 for (int64_t i = 0; i < in.sizes[dim]; ++i)
                   row.push_back(&result->at(first) + i * result->strides[dim]);
                 Scalar largest = *row.front(), sum;
                 for (Scalar *x : row)
                   largest = max(w, {largest, *x});
                 for (Scalar *x : row) {
                   *x = exp(w, {subtract(w, {*x, largest})});
                   sum = add(w, {sum, *x});
                 }
                 for (Scalar *x : row)
                   *x = divide(w, {*x, sum});
               });
               return w.copy(*result, out);
             });
}

void forall::addLinalgOps(Semantics &s) {
  s.structured = decodeStructured;
  s.add(decodeIndex);
  s.add(decodePack);
  s.add(decodeUnpack);
  s.add(decodeSoftmax);
  s.addParts<linalg::YieldOp>();
}
