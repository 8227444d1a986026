// The iree_tensor_ext dialect. `makeRunnable` has made each dispatch tensor a
// memref.

#include "oracles/dialects/Records.h"
#include "oracles/interpreter/Slices.h"
#include "oracles/trials/entry/Ports.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace forall;

/// The slice of a load or store, whose offsets are the operands of
/// `firstGroup`.
static Slicer getDispatchSlice(Decoder &d, ForeignOp op, size_t firstGroup,
                               Value whole, Value part) {
  ForeignOp::require(isa<MemRefType>(whole.getType()) &&
                     isa<RankedTensorType>(part.getType()));
  return {d, op.getSlice(firstGroup, getRank(whole)), part.getType()};
}

static void decodeDispatchLoad(Decoder &d, ForeignOp op) {
  Operation *source = op[0].getDefiningOp();
  d.emit([slice = getDispatchSlice(d, op, 2, op[0], op.getResult()),
          isReadOnly = source && source->hasAttr(kReadOnly), in = d.slot(op[0]),
          out = d.slot(op.getResult())](Worker &w) {
    View part;
    if (!slice.locate(w, *w.view(in), part))
      return Flow::Fault;
    // What nobody writes needs no record of its readers.
    llvm::SaveAndRestore owner(part.buffer->owner,
                               isReadOnly ? w.id : part.buffer->owner);
    return w.give(out, w.snapshot(part));
  });
}

static void decodeDispatchStore(Decoder &d, ForeignOp op) {
  d.emit([slice = getDispatchSlice(d, op, 3, op[1], op[0]),
          in = d.slots(op->getOperands())](Worker &w) {
    View part;
    return nextIf(slice.locate(w, *w.view(in[1]), part) &&
                  w.copy(*w.view(in[0]), part));
  });
}

/// The elements are packed in row-major order, with the lowest bits first.
static void decodeTensorBitcast(Decoder &d, ForeignOp op) {
  ElementType from = d.elementType(op[0]), to = d.elementType(op.getResult());
  auto type = dyn_cast<RankedTensorType>(op.getResult().getType());
  unsigned piece = std::min(from.width, to.width);
  ForeignOp::require(type &&
                     type.getNumDynamicDims() == op.getGroup(2).size() &&
                     piece > 1 && std::max(from.width, to.width) % piece == 0);
  d.emit([from, to, piece, sizeSlots = d.sizes(type, op.getGroup(2)),
          in = d.slot(op[0]), out = d.slot(op.getResult())](Worker &w) {
    View shape;
    if (!w.observe(sizeSlots, shape.sizes, "a size"))
      return Flow::Fault;
    shape.coverWhole();
    ViewPtr source = w.getValue(in);
    if (countElements({countElements(shape.sizes), to.width}) !=
        countElements({countElements(source->sizes), from.width}))
      return w.fail(FaultKind::ShapeMisfit,
                    strfmt("'{0}' changes the number of bits: it has [{1}] "
                           "elements of {2} bits, and is to give [{3}] of {4}",
                           w.getOp()->getName(), joined(source->sizes),
                           from.width, joined(shape.sizes), to.width));
    return w.give(
        out, w.define(shape.sizes, [=](Worker &w, ArrayRef<int64_t> point) {
          uint64_t bits = 0;
          PoisonId poison = 0;
          for (int64_t done = 0, first = shape.locate(point) * to.width;
               done < to.width; done += piece) {
            Scalar part = w.peek(*source->buffer, (first + done) / from.width);
            poison = std::max(poison, part.poison);
            if (!poison)
              bits |= (from.encode(part) >> (first + done) % from.width &
                       llvm::maxUIntN(piece))
                      << done;
          }
          return poison ? Scalar{.poison = poison} : to.decode(bits);
        }));
  });
}

/// `part` has the sizes of the slice of `whole`.
static void relateSlice(SizeFacts &facts, ForeignOp op, size_t firstGroup,
                        Value whole, Value part) {
  if (!isa<MemRefType>(whole.getType()) || getRank(part) != getRank(whole))
    return;
  for (auto [dim, size] :
       llvm::enumerate(op.getSlice(firstGroup, getRank(whole)).sizes))
    if (auto value = dyn_cast<Value>(size))
      facts.push_back({{part, dim}, {value}});
}

/// The same for the sizes that are numbers.
static void verifySlice(ForeignOp op, Value part) {
  auto sizes = dyn_cast_if_present<DenseI64ArrayAttr>(op.find("static_sizes"));
  auto type = dyn_cast<RankedTensorType>(part.getType());
  ForeignOp::demand(
      !sizes || !type || sizes.size() != type.getRank() ||
          succeeded(verifyCompatibleShape(sizes.asArrayRef(), type.getShape())),
      "has other sizes than the type of its tensor");
  // The element type of a binding ends its text, or comes before an encoding.
  for (Type binding : llvm::make_filter_range(op->getOperandTypes(),
                                              llvm::IsaPred<OpaqueType>)) {
    StringRef element = cast<OpaqueType>(binding)
                            .getTypeData()
                            .split(":tensor<")
                            .second.ltrim("0123456789?x")
                            .take_while(llvm::isAlnum);
    ForeignOp::demand(!type || element.empty() ||
                          StringRef(strfmt("{0}", type.getElementType()))
                                  .take_while(llvm::isAlnum) == element,
                      "has another element type than its binding");
  }
}

void forall::addTensorExtOps(Semantics &s) {
  // Early releases have these in the flow dialect.
  s.add({.names = {"iree_tensor_ext.dispatch.tensor.load",
                   "flow.dispatch.tensor.load"},
         .properties = ForeignOp::listSliceProperties(),
         .decode = decodeDispatchLoad,
         .verify = [](ForeignOp op) { verifySlice(op, op.getResult()); },
         .relateSizes =
             [](SizeFacts &facts, ForeignOp op) {
               relateSlice(facts, op, 2, op[0], op.getResult());
             }});
  s.add({.names = {"iree_tensor_ext.dispatch.tensor.store",
                   "flow.dispatch.tensor.store"},
         .properties = ForeignOp::listSliceProperties(),
         .decode = decodeDispatchStore,
         .verify = [](ForeignOp op) { verifySlice(op, op[0]); },
         .relateSizes =
             [](SizeFacts &facts, ForeignOp op) {
               relateSlice(facts, op, 3, op[1], op[0]);
             }});
  s.add({.names = {"iree_tensor_ext.dispatch.workload.ordinal",
                   "flow.dispatch.workload.ordinal"},
         .properties = {"ordinal"},
         .forwards = true});
  s.add({.names = {"iree_tensor_ext.bitcast", "flow.tensor.bitcast"},
         .decode = decodeTensorBitcast,
         .relateSizes = [](SizeFacts &facts, ForeignOp op) {
           facts.tie(op[0], op.getGroup(1));
           facts.tie(op.getResult(), op.getGroup(2));
         }});
  s.add({.names = {"iree_tensor_ext.compute_barrier",
                   "iree_tensor_ext.compute_barrier.start",
                   "iree_tensor_ext.compute_barrier.end"},
         .inert = {"direction", "flags"},
         .forwards = true});
}
