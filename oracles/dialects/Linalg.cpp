// The ops of the linalg dialect that are not structured.

#include "oracles/ScalarKernel.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace forall;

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
  bool walk(Worker &w, const View &packed, const View &plain, bool mayPad,
            Fn visit) const {
    Shape tiles, covered(plain.rank()), element(plain.rank());
    if (!w.observe(tileSlots, tiles, "a size"))
      return false;
    for (auto [i, dim] : llvm::enumerate(outerOrder))
      covered[dim] = packed.sizes[i];
    bool fits =
        ArrayRef(packed.sizes).take_back(tiles.size()) == ArrayRef(tiles);
    bool isPack = isa<linalg::PackOp>(w.getOp());
    for (auto [dim, tile] : llvm::zip_equal(tiledDims, tiles)) {
      covered[dim] *= tile;
      // A pack may pad only to complete its last tile.
      fits &= !isPack || covered[dim] - plain.sizes[dim] < (mayPad ? tile : 1);
    }
    for (auto [has, needs] : llvm::zip_equal(covered, plain.sizes))
      fits &= has >= needs || (isPack && !w.machine.options.strictShapes);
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
                   w, packed, plain, padding.has_value(),
                   [&](auto point, auto &element) {
                     w.store(*packed.buffer, packed.locate(point),
                             plain.contains(element) ? plain.at(element)
                             : padding ? w[*padding]
                                       : w.makePoison("missing padding"));
                   });
             });
}

static void decodeUnpack(Decoder &d, linalg::UnPackOp op) {
  emitUpdate(d, op,
             [tiling = Tiling(d, op, op.getDestRank())](
                 Worker &w, const View &packed, const View &plain) {
               return tiling.walk(
                   w, packed, plain, false, [&](auto point, auto &element) {
                     if (plain.contains(element))
                       w.store(*plain.buffer, plain.locate(element),
                               packed.at(point));
                   });
             });
}

static ScalarKernel getExp(ElementType type) {
  ScalarKernel kernel = getKernel("math.exp", type);
  kernel.numOperands = 1;
  return kernel;
}

static void decodeSoftmax(Decoder &d, linalg::SoftmaxOp op) {
  ElementType type = d.elementType(op.getInput());
  if (!type.isFloat())
    return d.emitUnsupported("has no semantics on integers");
  emitUpdate(d, op,
             [dim = op.getDimension(), max = getKernel("arith.maxnumf", type),
              subtract = getKernel("arith.subf", type), exp = getExp(type),
              add = getCombiner("add", type),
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
  s.add(decodeIndex);
  s.add(decodePack);
  s.add(decodeUnpack);
  s.add(decodeSoftmax);
  s.addParts<linalg::YieldOp>();
}
