// The tensor dialect.

#include "oracles/Slices.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace forall;

static ViewPtr allocate(Worker &w, ArrayRef<Slot> sizeSlots) {
  Shape sizes;
  return w.observe(sizeSlots, sizes, "a size") ? w.allocate(sizes) : nullptr;
}

static void decodeEmpty(Decoder &d, tensor::EmptyOp op) {
  d.emit([sizes = d.sizes(op.getType(), op.getDynamicSizes()),
          out = d.slot(op)](Worker &w) {
    return w.give(out, allocate(w, sizes));
  });
}

static void decodeSplat(Decoder &d, tensor::SplatOp op) {
  d.emit([sizes = d.sizes(op.getType(), op.getDynamicSizes()),
          in = d.slot(op.getInput()), out = d.slot(op)](Worker &w) {
    ViewPtr result = allocate(w, sizes);
    if (result)
      llvm::fill(result->cells(), w[in]);
    return w.give(out, result);
  });
}

static void decodeTensorExtract(Decoder &d, tensor::ExtractOp op) {
  emitLoad(d, op.getTensor(), d.slots(op.getIndices()), op);
}

static void decodeTensorInsert(Decoder &d, tensor::InsertOp op) {
  emitStore(d, op.getScalar(), op.getDestMutable(), d.slots(op.getIndices()),
            op);
}

/// A slice of a workgroup tensor is a view: whoever uses it does the reading.
static void decodeTensorExtractSlice(Decoder &d, tensor::ExtractSliceOp op) {
  d.emit([slice = Slicer(d, op, op.getType()), in = d.slot(op.getSource()),
          out = d.slot(op)](Worker &w) {
    View &part = w.renew(out);
    if (!slice.locate(w, *w.view(in), part))
      return Flow::Fault;
    if (part.buffer->kind != Buffer::Mutable)
      w.detach(part);
    return Flow::Next;
  });
}

static void decodeTensorInsertSlice(Decoder &d, tensor::InsertSliceOp op) {
  d.emit([slice = Slicer(d, op, op.getSourceType()),
          in = d.slot(op.getSource()), init = d.init(op.getDestMutable()),
          out = d.slot(op)](Worker &w) {
    ViewPtr whole = w.update(init);
    View part;
    return slice.locate(w, *whole, part) && w.copy(*w.view(in), part)
               ? w.give(out, std::move(whole))
               : Flow::Fault;
  });
}

static void decodeParallelInsert(Decoder &d, tensor::ParallelInsertSliceOp op) {
  auto output = dyn_cast<BlockArgument>(op.getDest());
  if (!output || output.getOwner() != op->getParentOp()->getBlock())
    return d.emitUnsupported("does not write to an output of its own loop");
  d.emit([slice = Slicer(d, op, op.getSourceType()),
          in = d.slot(op.getSource()), whole = d.slot(output)](Worker &w) {
    View part;
    return nextIf(slice.locate(w, *w.view(whole), part) &&
                  w.copy(*w.view(in), part, /*exclusive=*/true));
  });
}

static void decodeTensorExpand(Decoder &d, tensor::ExpandShapeOp op) {
  emitExpand(d, op, op.getReassociationIndices(),
             d.slots(op.getMixedOutputShape()));
}

static void decodeTensorCollapse(Decoder &d, tensor::CollapseShapeOp op) {
  emitCollapse(d, op, op.getReassociationIndices());
}

namespace {
/// A region that computes the element at the indices that it is given.
class ElementBody {
public:
  ElementBody(Decoder &d, Region &region)
      : indices(d.slots(region.getArguments())),
        body(d.decodeScalarBody(region, yielded)) {}

  bool compute(Worker &w, const View &result, ArrayRef<int64_t> point) const {
    for (auto [slot, coordinate] : llvm::zip_equal(indices, point))
      w[slot] = {coordinate};
    if (!w.call(body))
      return false;
    result.at(point) = w[yielded.front()];
    return true;
  }

private:
  Slots indices, yielded;
  Label body;
};
} // namespace

static void decodeGenerate(Decoder &d, tensor::GenerateOp op) {
  ElementBody body(d, op.getBody());
  d.emit([body, sizes = d.sizes(op.getType(), op.getDynamicExtents()),
          out = d.slot(op)](Worker &w) {
    ViewPtr result = allocate(w, sizes);
    if (!result || !allPoints(result->sizes, [&](ArrayRef<int64_t> point) {
          return body.compute(w, *result, point);
        }))
      return Flow::Fault;
    return w.give(out, result);
  });
}

static void decodePad(Decoder &d, tensor::PadOp op) {
  ElementBody body(d, op.getRegion());
  d.emit([body, lowSlots = d.slots(op.getMixedLowPad()),
          highSlots = d.slots(op.getMixedHighPad()),
          in = d.slot(op.getSource()), out = d.slot(op)](Worker &w) {
    Shape low, high;
    if (!w.observe(lowSlots, low, "a size") ||
        !w.observe(highSlots, high, "a size"))
      return Flow::Fault;
    ViewPtr source = w.read(in);
    Shape sizes = source->sizes, inner(sizes.size());
    for (auto [size, before, after] : llvm::zip_equal(sizes, low, high))
      size += before + after;
    ViewPtr result = w.allocate(sizes);
    if (result && !result->empty() && !source->empty() &&
        llvm::any_of(llvm::concat<int64_t>(low, high),
                     [](int64_t amount) { return amount < 0; }))
      return w.fail(Verdict::Undefined,
                    strfmt("'tensor.pad' has a negative size: low [{0}], high "
                           "[{1}]",
                           joined(low), joined(high)));
    auto setElement = [&](ArrayRef<int64_t> point) {
      for (size_t i = 0; i < point.size(); ++i)
        inner[i] = point[i] - low[i];
      if (!source->contains(inner))
        return body.compute(w, *result, point);
      result->at(point) = source->at(inner);
      return true;
    };
    if (!result || !allPoints(sizes, setElement))
      return Flow::Fault;
    return w.give(out, result);
  });
}

static void decodeConcat(Decoder &d, tensor::ConcatOp op) {
  d.emit([in = d.slots(op.getInputs()), dim = op.getDim(),
          out = d.slot(op)](Worker &w) {
    Shape sizes = w.view(in.front())->sizes;
    for (Slot input : llvm::drop_begin(in))
      sizes[dim] += w.view(input)->sizes[dim];
    ViewPtr result = w.allocate(sizes);
    if (!result)
      return Flow::Fault;
    View part = *result;
    for (Slot input : in) {
      part.sizes[dim] = w.view(input)->sizes[dim];
      if (!w.copy(*w.view(input), part))
        return Flow::Fault;
      part.offset += part.sizes[dim] * part.strides[dim];
    }
    return w.give(out, result);
  });
}

void forall::addTensorOps(Semantics &s) {
  s.add(decodeEmpty);
  s.add(decodeSplat);
  s.add(decodeTensorExtract);
  s.add(decodeTensorInsert);
  s.add(decodeTensorExtractSlice);
  s.add(decodeTensorInsertSlice);
  s.add(decodeParallelInsert);
  s.add(decodeTensorExpand);
  s.add(decodeTensorCollapse);
  s.add(decodeGenerate);
  s.add(decodePad);
  s.add(decodeConcat);
  s.addAll<tensor::CastOp>(decodeCast);
  s.addAll<tensor::DimOp>(decodeDim);
  s.addAll<tensor::FromElementsOp>(decodeFromElements);
  s.addAll<tensor::RankOp>(decodeRank);
  s.addAll<tensor::ReshapeOp>(decodeReshape);
  s.addParts<tensor::YieldOp>();
}
