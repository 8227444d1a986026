// The ops of the vector dialect that build, rearrange, mask and print vectors.

#include "oracles/dialects/VectorElements.h"
#include "oracles/interpreter/Slices.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace forall;

static Shape toShape(ArrayAttr list) {
  return llvm::map_to_vector<4>(list.getAsRange<IntegerAttr>(),
                                [](IntegerAttr item) { return item.getInt(); });
}

/// Emits an op that gives the cells of `source` from `offset` on, with
/// `strides`.
static void emitRearranged(Decoder &d, Value source, Value result,
                           int64_t offset, Shape strides) {
  View part;
  part.offset = offset;
  part.sizes = Shape(shapeOf(result));
  part.strides = std::move(strides);
  d.emit([part = std::move(part), in = d.slot(source),
          out = d.slot(result)](Worker &w) {
    forEachCell(part, [from = in.isShaped ? w.view(in)->cells().data() : &w[in],
                       to = w.renewCells(out, part.sizes).data()](
                          int64_t cell) mutable { *to++ = from[cell]; });
    return Flow::Next;
  });
}

static void decodeBroadcast(Decoder &d, vector::BroadcastOp op) {
  Point shape = shapeOf(op.getSource());
  Shape strides(shapeOf(op).size() - shape.size());
  for (auto [size, stride] : llvm::zip_equal(shape, getDenseStrides(shape)))
    strides.push_back(size == 1 ? 0 : stride);
  emitRearranged(d, op.getSource(), op, 0, strides);
}

static void decodeShapeCast(Decoder &d, vector::ShapeCastOp op) {
  d.emit([in = d.slot(op.getSource()), out = d.slot(op), shape = shapeOf(op)](
             Worker &w) { return w.give(out, reshape(w, w.view(in), shape)); });
}

static void decodeVectorTranspose(Decoder &d, vector::TransposeOp op) {
  Shape strides = getDenseStrides(shapeOf(op.getVector()));
  emitRearranged(d, op.getVector(), op, 0,
                 llvm::map_to_vector<4>(op.getPermutation(), [&](int64_t dim) {
                   return strides[dim];
                 }));
}

/// Finds the first cell of `vector` at the position of an extract or insert. A
/// position that is undefined or out of bounds gives poison.
static PoisonId findPosition(Worker &w, ArrayRef<Slot> slots,
                             const View &vector, int64_t &cell) {
  for (auto [dim, slot] : llvm::enumerate(slots)) {
    if (w[slot].poison == kAbstract)
      return w.abort(Verdict::Unsupported, "a position depends on data").poison;
    if (w[slot].poison)
      return w[slot].poison;
    if (uint64_t(w[slot].bits) >= uint64_t(vector.sizes[dim]))
      return w.makePoison("poison").poison;
    cell += w[slot].bits * vector.strides[dim];
  }
  return 0;
}

/// The cells of a vector, or a scalar as one cell.
static MutableArrayRef<Scalar> getCells(Worker &w, Slot slot) {
  return slot.isShaped ? w.view(slot)->cells() : MutableArrayRef(w[slot]);
}

static void decodeVectorExtract(Decoder &d, vector::ExtractOp op) {
  d.emit([in = d.slot(op.getSource()), slots = d.slots(op.getMixedPosition()),
          shape = shapeOf(op), out = d.slot(op)](Worker &w) {
    MutableArrayRef<Scalar> cells =
        out.isShaped ? w.renewCells(out, shape) : getCells(w, out);
    int64_t first = 0;
    if (PoisonId poison = findPosition(w, slots, *w.view(in), first))
      llvm::fill(cells, Scalar{.poison = poison});
    else
      llvm::copy(getCells(w, in).slice(first, cells.size()), cells.begin());
    return Flow::Next;
  });
}

static void decodeVectorInsert(Decoder &d, vector::InsertOp op) {
  d.emit([part = d.slot(op.getValueToStore()),
          init = d.init(op.getDestMutable()),
          slots = d.slots(op.getMixedPosition()), out = d.slot(op)](Worker &w) {
    ViewPtr whole = w.update(init);
    int64_t first = 0;
    if (PoisonId poison = findPosition(w, slots, *whole, first))
      llvm::fill(whole->cells(), Scalar{.poison = poison});
    else
      llvm::copy(getCells(w, part), whole->cells().begin() + first);
    return w.give(out, std::move(whole));
  });
}

static int64_t locate(Point offsets, Point strides) {
  return std::inner_product(offsets.begin(), offsets.end(), strides.begin(),
                            int64_t(0));
}

static void decodeVectorExtractSlice(Decoder &d,
                                     vector::ExtractStridedSliceOp op) {
  Shape strides = getDenseStrides(shapeOf(op.getSource()));
  emitRearranged(d, op.getSource(), op,
                 locate(toShape(op.getOffsets()), strides), strides);
}

static void decodeVectorInsertSlice(Decoder &d,
                                    vector::InsertStridedSliceOp op) {
  Shape strides = getDenseStrides(shapeOf(op));
  View place;
  place.offset = locate(toShape(op.getOffsets()), strides);
  place.sizes = Shape(shapeOf(op.getValueToStore()));
  place.strides = Shape(Point(strides).take_back(place.rank()));
  d.emit([place = std::move(place), part = d.slot(op.getValueToStore()),
          init = d.init(op.getDestMutable()), out = d.slot(op)](Worker &w) {
    ViewPtr whole = w.update(init);
    forEachCell(place,
                [from = getCells(w, part).data(), to = whole->cells().data()](
                    int64_t cell) mutable { to[cell] = *from++; });
    w.machine.stepsLeft -= int64_t(getCells(w, part).size());
    return w.give(out, std::move(whole));
  });
}

static void decodeVectorShuffle(Decoder &d, vector::ShuffleOp op) {
  emitGenerated(d, op,
                [in = d.slots(op.getOperands()), picks = op.getMask(),
                 shape = shapeOf(op.getV1())](Worker &w, Point point) {
                  int64_t pick = picks[point.front()],
                          first = shape.empty() ? 1 : shape[0];
                  if (pick < 0)
                    return w.makePoison("poison");
                  Shape from(point.take_front(shape.size()));
                  if (!from.empty())
                    from.front() = pick < first ? pick : pick - first;
                  return elementOf(w, in[pick >= first], from);
                });
}

/// The first of several narrow elements has the lowest bits of a wide one.
static void decodeVectorBitCast(Decoder &d, vector::BitCastOp op) {
  if (op.getSourceVectorType().getElementType().isIndex() ||
      op.getResultVectorType().getElementType().isIndex())
    return d.emitUnsupported("has no semantics on indices here");
  emitGenerated(d, op,
                [in = d.slot(op.getSource()),
                 from = d.elementType(op.getSource()),
                 to = d.elementType(op)](Worker &w, Point point) {
                  Shape source(point);
                  int64_t first = point.empty() ? 0 : point.back() * to.width;
                  uint64_t bits = 0;
                  for (int64_t done = 0; done < to.width;) {
                    if (!source.empty())
                      source.back() = (first + done) / from.width;
                    Scalar part = elementOf(w, in, source);
                    if (part.poison)
                      return Scalar{.poison = part.poison};
                    int64_t skipped = (first + done) % from.width;
                    bits |= from.encode(part) >> skipped << done;
                    done += from.width - skipped;
                  }
                  return to.decode(bits);
                });
}

static void decodeInterleave(Decoder &d, vector::InterleaveOp op) {
  emitGenerated(d, op,
                [in = d.slots(op.getOperands())](Worker &w, Point point) {
                  Shape from(point.take_front(w.view(in[0])->rank()));
                  if (!from.empty())
                    from.back() /= 2;
                  return elementOf(w, in[point.back() % 2], from);
                });
}

static void decodeDeinterleave(Decoder &d, vector::DeinterleaveOp op) {
  for (OpResult result : op->getResults())
    emitGenerated(d, result,
                  [in = d.slot(op.getSource()),
                   odd = result.getResultNumber()](Worker &w, Point point) {
                    Shape from(point);
                    from.back() = from.back() * 2 + odd;
                    return elementOf(w, in, from);
                  });
}

static void decodeToElements(Decoder &d, vector::ToElementsOp op) {
  d.emit(
      [in = d.slot(op.getSource()), out = d.slots(op.getResults())](Worker &w) {
        for (auto [slot, cell] : llvm::zip_equal(out, w.view(in)->cells()))
          w[slot] = cell;
        return Flow::Next;
      });
}

static void decodeStep(Decoder &d, vector::StepOp op) {
  emitGenerated(d, op, [](Worker &, Point point) { return Scalar{point[0]}; });
}

static void emitMask(Decoder &d, Value result, const Slots &bounds) {
  emitGenerated(d, result, [bounds](Worker &w, Point point) {
    Scalar inside = {-1};
    for (auto [i, bound] : llvm::enumerate(bounds)) {
      inside.poison = std::max(inside.poison, w[bound].poison);
      if ((point.empty() ? 0 : point[i]) >= w[bound].bits)
        inside.bits = 0;
    }
    return inside;
  });
}

static void decodeCreateMask(Decoder &d, vector::CreateMaskOp op) {
  emitMask(d, op, d.slots(op.getOperands()));
}

static void decodeConstantMask(Decoder &d, vector::ConstantMaskOp op) {
  emitMask(
      d, op,
      d.slots(getAsIndexOpFoldResult(op.getContext(), op.getMaskDimSizes())));
}

static void decodeMask(Decoder &d, vector::MaskOp op) {
  if (op.isEmpty() && op.getPassthru())
    return emitGenerated(
        d, op.getResult(0),
        [mask = d.slot(op.getMask()), rest = d.slot(op.getPassthru()),
         in = d.slot(op.getMaskBlock()->back().getOperand(0))](Worker &w,
                                                               Point point) {
          Scalar on = elementOf(w, mask, point);
          if (on.poison == kAbstract)
            on = w.abort(Verdict::Unsupported, "a mask depends on data");
          return on.poison ? on : elementOf(w, on.bits ? in : rest, point);
        });
  llvm::SaveAndRestore mask(d.mask, std::optional(d.slot(op.getMask())));
  llvm::SaveAndRestore rest(d.passThrough);
  if (op.getPassthru())
    d.passThrough = d.slot(op.getPassthru());
  Label end = d.newLabel();
  d.decodeBranch(op.getMaskRegion(), end);
  d.bind(end);
}

/// Punctuation does not count, since a lowering prints the brackets by itself.
static void decodePrint(Decoder &d, vector::PrintOp op) {
  if (std::optional<StringRef> text = op.getStringLiteral())
    d.emit([item = Scalar{int64_t(llvm::xxh3_64bits(*text))}](Worker &w) {
      w.machine.printsInParallel |= w.strand != 0;
      w.machine.printed[PrintedItems].push_back(item);
      w.spend(kKeptCellSteps);
      return Flow::Next;
    });
  if (!op.getSource())
    return;
  if (d.isForSampling())
    return d.emitUnsupported("has no semantics in a large program here");
  if (d.numParallelLoops)
    d.ruleOutProof(op);
  d.emit([type = d.elementType(op.getSource()),
          isUnsigned = getElementTypeOrSelf(op.getSource()).isUnsignedInteger(),
          in = d.slot(op.getSource())](Worker &w) {
    w.machine.printsInParallel |= w.strand != 0;
    for (Scalar cell : getCells(w, in)) {
      if (!cell.poison && !type.isFloat() && (isUnsigned || type.width == 1))
        cell.bits = int64_t(type.asUnsigned(cell.bits));
      Printed kind = type.isFloat() ? PrintedFloats : PrintedIntegers;
      w.machine.printed[kind].push_back(cell);
      w.machine.printed[PrintedItems].push_back({kind});
      w.spend(kKeptCellSteps);
    }
    return Flow::Next;
  });
}

void forall::addVectorOps(Semantics &s) {

  s.add(decodeBroadcast);
  s.add(decodeShapeCast);
  s.add(decodeVectorTranspose);
  s.add(decodeVectorExtract);
  s.add(decodeVectorInsert);
  s.add(decodeVectorExtractSlice);
  s.add(decodeVectorInsertSlice);
  s.add(decodeVectorShuffle);
  s.add(decodeVectorBitCast);
  s.add(decodeInterleave);
  s.add(decodeDeinterleave);
  s.add(decodeToElements);
  s.add(decodeStep);
  s.add(decodeCreateMask);
  s.add(decodeConstantMask);
  s.add(decodeMask);

  s.addAll<vector::FromElementsOp>(decodeFromElements);
  s.add(decodePrint);
  s.addParts<vector::YieldOp>();
}
