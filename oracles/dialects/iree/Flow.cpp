// IREE's flow dialect.

#include "oracles/dialects/Records.h"
#include "oracles/interpreter/Slices.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace forall;

/// IREE declares a dispatch free of effects, whatever is in it.
static void requireUseOrNoCall(ForeignOp op) {
  ForeignOp::require(!op->use_empty() ||
                         listNamed(op.get(), "func.call").empty(),
                     "has a call and no use, and so may or may not run");
}

static void decodeDispatchRegion(Decoder &d, ForeignOp op) {
  Region &body = op.getBody(0, op->getNumResults());
  requireUseOrNoCall(op);
  Label end = d.newLabel();
  d.decodeBranch(body, end);
  d.bind(end);
}

/// A body that does not ask which workgroup it is does all the work itself.
static bool asksForWorkgroup(ForeignOp op) {
  return op
      ->walk([](Operation *inner) {
        return WalkResult(
            success(!isNamed(inner, "flow.dispatch.workgroup.id")));
      })
      .wasInterrupted();
}

/// The slots of x, y and z.
static Slots emitWorkgroupCount(Decoder &d, ForeignOp op) {
  Slots counts(3, d.constant({1}));
  if (!asksForWorkgroup(op))
    return counts;
  ForeignOp::require(
      op->getNumRegions() == 2 && op->getRegion(1).hasOneBlock() &&
          op->getRegion(1).getNumArguments() == op.getGroup(0).size(),
      "does not say how many workgroups it has");
  d.emitMoves(
      d.moves(op->getOpOperands(), d.slots(op->getRegion(1).getArguments())));
  d.decodeRegion(op->getRegion(1), [&](Operation *yield) {
    llvm::copy(d.slots(yield->getOperands().take_front(3)), counts.begin());
  });
  return counts;
}

/// The body gets a buffer for each tensor operand, and then one for each result
/// that is not tied to an operand.
static void decodeDispatchWorkgroups(Decoder &d, ForeignOp op) {
  requireUseOrNoCall(op);
  ForeignOp::require(op->getNumRegions() && op->getRegion(0).hasOneBlock());
  OperandRange arguments = op.getGroup(1), dims = op.getGroup(3);
  Slots inner = d.slots(op->getRegion(0).getArguments()), buffers;
  ForeignOp::require(inner.size() >= arguments.size());
  for (auto [from, to] : llvm::zip(d.slots(arguments), inner)) {
    ForeignOp::require(from.isShaped == to.isShaped);
    if (!from.isShaped) {
      d.emitMoves({{from, to}});
      continue;
    }
    d.emit([from = from, to = to](Worker &w) {
      ViewPtr copy = w.snapshot(*w.view(from));
      copy->buffer->shape = copy->sizes;
      w.adopt(*copy->buffer, Buffer::Mutable);
      return w.give(to, std::move(copy));
    });
  }
  size_t next = arguments.size();
  for (auto [number, type] : llvm::enumerate(op->getResultTypes())) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    ForeignOp::require(tensor && tensor.getNumDynamicDims() <= dims.size());
    Slots sizes = d.sizes(type, dims);
    dims = dims.drop_front(tensor.getNumDynamicDims());
    auto ties = dyn_cast_if_present<ArrayAttr>(op.find("tied_operands"));
    auto tie = ties && number < ties.size()
                   ? dyn_cast<IntegerAttr>(ties[number])
                   : nullptr;
    size_t own = tie && tie.getInt() >= 0 ? tie.getInt() : next++;
    ForeignOp::require(own < inner.size() && inner[own].isShaped);

    if (own >= arguments.size())
      d.emit([sizes, out = inner[own]](Worker &w) {
        Shape shape;
        return w.observe(sizes, shape, "a size")
                   ? w.give(out, w.allocateUniform(shape, Buffer::Mutable))
                   : Flow::Fault;
      });
    // The body's last use of its argument may empty that slot.
    d.emitMoves(
        {{inner[own], buffers.emplace_back(d.newSlot(/*isShaped=*/true))}});
  }
  ForeignOp::require(next == inner.size());

  Slot zero = d.constant({0}), one = d.constant({1});
  LaunchSlots launch{{d.newSlot(), d.newSlot(), d.newSlot()},
                     Slots(3, zero),
                     emitWorkgroupCount(d, op),
                     Slots(3, one),
                     zero,
                     one,
                     zero};
  auto decodeBody = [&] {
    d.decodeRegion(op->getRegion(0), [](Operation *) {});
  };
  llvm::SaveAndRestore outer(d.launch, std::optional(launch));
  if (!asksForWorkgroup(op))
    decodeBody();
  else
    d.emitParallelLoop(Level::Block, launch.blockId, Slots(3, zero),
                       launch.gridSize, Slots(3, one), decodeBody);
  for (auto [from, to] : llvm::zip_equal(buffers, d.slots(op->getResults())))
    d.emit([from = from, to = to](Worker &w) {
      return w.give(to, w.snapshot(*w.view(from)));
    });
}

template <Slots LaunchSlots::*Member>
static void decodeWorkgroupQuery(Decoder &d, ForeignOp op) {
  ForeignOp::require(d.launch && uint64_t(op.getInteger("dimension")) < 3,
                     "has no semantics outside a dispatch");
  d.alias(op.getResult(), ((*d.launch).*Member)[op.getInteger("dimension")]);
}

static void decodeFlowReshape(Decoder &d, ForeignOp op) {
  auto type = dyn_cast<RankedTensorType>(op.getResult().getType());
  ForeignOp::require(type &&
                     type.getNumDynamicDims() == op.getGroup(2).size() &&
                     d.elementType(op[0]) == d.elementType(op.getResult()));
  d.emit([sizes = d.sizes(type, op.getGroup(2)), in = d.slot(op[0]),
          out = d.slot(op.getResult())](Worker &w) {
    Shape shape;
    return w.observe(sizes, shape, "a size")
               ? w.give(out, reshape(w, w.view(in), shape))
               : Flow::Fault;
  });
}

/// The sizes of the tensor `value`, whose dynamic ones are `dims`.
static SmallVector<OpFoldResult> getTiedSizes(Value value, ValueRange dims) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  ForeignOp::require(type && type.getNumDynamicDims() == dims.size());
  return getMixedValues(type.getShape(), dims, value.getContext());
}

/// The tensor `part`, from `offsets` in the whole.
static Slicer getFlowSlice(Decoder &d, Value whole, ValueRange offsets,
                           Value part, ValueRange partDims) {
  SmallVector<OpFoldResult> sizes = getTiedSizes(part, partDims);
  ForeignOp::require(offsets.size() == sizes.size() &&
                     getRank(whole) == sizes.size());
  return {d,
          Slice{getAsOpFoldResult(offsets), sizes,
                SmallVector<OpFoldResult>(
                    sizes.size(), Builder(part.getContext()).getIndexAttr(1))},
          part.getType()};
}

/// IREE copies one range of bytes, from the first element of the slice on.
static bool locateRange(Worker &w, const Slicer &slice, const View &whole,
                        View &part) {
  if (!slice.locate(w, whole, part))
    return false;
  part.strides = getDenseStrides(part.sizes);
  return true;
}

static void decodeFlowSlice(Decoder &d, ForeignOp op) {
  d.emit([slice = getFlowSlice(d, op[0], op.getGroup(2), op.getResult(),
                               op.getGroup(4)),
          in = d.slot(op[0]), out = d.slot(op.getResult())](Worker &w) {
    View part;
    return locateRange(w, slice, *w.getValue(in), part)
               ? w.give(out, w.snapshot(part))
               : Flow::Fault;
  });
}

static void decodeFlowUpdate(Decoder &d, ForeignOp op) {
  ForeignOp::require(op.getGroup(3).size() == 1);
  Value update = op.getGroup(3).front();
  d.emit(
      [slice = getFlowSlice(d, op[0], op.getGroup(2), update, op.getGroup(4)),
       in = d.slot(update), init = d.init(op.getOperand(0)),
       out = d.slot(op.getResult())](Worker &w) {
        ViewPtr whole = w.update(init);
        View part;
        return locateRange(w, slice, *whole, part) && w.copy(*w.view(in), part)
                   ? w.give(out, whole)
                   : Flow::Fault;
      });
}

/// `flow.tensor.splat` has a value before its sizes, and `flow.tensor.empty`
/// none.
template <bool HasValue>
static void decodeFlowUniform(Decoder &d, ForeignOp op) {
  Value value = HasValue ? op[0] : nullptr;
  ValueRange dims = op->getOperands().drop_front(HasValue);
  getTiedSizes(op.getResult(), dims);
  emitUniformTensor(d, op.getResult(), dims, value);
}

static void decodeFlowLoad(Decoder &d, ForeignOp op) {
  ForeignOp::require(!isa<ShapedType>(op.getResult().getType()) &&
                     op.getGroup(2).size() == getRank(op[0]));
  emitLoad(d, op[0], d.slots(op.getGroup(2)), op.getResult());
}

static void decodeFlowStore(Decoder &d, ForeignOp op) {
  ForeignOp::require(!isa<ShapedType>(op[0].getType()) &&
                     op.getGroup(3).size() == getRank(op[1]));
  emitStore(d, op[0], op.getOperand(1), d.slots(op.getGroup(3)),
            op.getResult());
}

/// The first operand has its dynamic sizes in the second group.
static void relateSource(SizeFacts &facts, ForeignOp op) {
  facts.tie(op[0], op.getGroup(1));
}

/// The same for an op that has no other operands.
static void relateForwarded(SizeFacts &facts, ForeignOp op) {
  facts.tie(op[0], op->getOperands().drop_front());
}

static void tieAll(SizeFacts &facts, ValueRange tensors, ValueRange dims) {
  for (Value tensor : tensors)
    if (isa<TensorType>(tensor.getType()))
      dims = facts.tie(tensor, dims);
}

void forall::addFlowOps(Semantics &s) {
  s.add({.names = {"flow.tensor.slice"},
         .decode = decodeFlowSlice,
         .relateSizes = [](SizeFacts &facts, ForeignOp op) {
           relateSource(facts, op);
           facts.tie(op.getResult(), op.getGroup(4));
         }});
  s.add({.names = {"flow.tensor.update"},
         .decode = decodeFlowUpdate,
         .relateSizes = [](SizeFacts &facts, ForeignOp op) {
           relateSource(facts, op);
           tieAll(facts, op.getGroup(3), op.getGroup(4));
           facts.equateShapes(op.getResult(), op[0]);
         }});
  s.add({.names = {"flow.tensor.reshape"},
         .decode = decodeFlowReshape,
         .relateSizes = [](SizeFacts &facts, ForeignOp op) {
           relateSource(facts, op);
           facts.tie(op.getResult(), op.getGroup(2));
         }});
  s.add({.names = {"flow.tensor.splat"}, .decode = decodeFlowUniform<true>});
  s.add({.names = {"flow.tensor.empty"}, .decode = decodeFlowUniform<false>});
  s.add({.names = {"flow.tensor.load"},
         .decode = decodeFlowLoad,
         .relateSizes = relateSource});
  s.add({.names = {"flow.tensor.store"}, .decode = decodeFlowStore});
  s.add({.names = {"flow.tensor.barrier", "flow.tensor.transfer"},
         .inert = {"target"},
         .relateSizes = relateForwarded,
         .forwards = true});
  s.add({.names = {"flow.dispatch.tie_shape"}, .forwards = true});
  s.add({.names = {"flow.tensor.tie_shape", "flow.tensor.clone"},
         .relateSizes = relateForwarded,
         .forwards = true});
  s.add({.names = {"flow.dispatch.region"},
         .decode = decodeDispatchRegion,
         .relateSizes = [](SizeFacts &facts, ForeignOp op) {
           tieAll(facts, op->getResults(), op.getGroup(0));
           Operation &yield = op.getBody(0, op->getNumResults()).front().back();
           for (auto [result, value] :
                llvm::zip_equal(op->getResults(), yield.getOperands()))
             ForeignOp::demand(succeeded(verifyCompatibleShape(
                                   result.getType(), value.getType())),
                               "has other sizes than it returns");
         }});
  s.add({.names = {"flow.dispatch.workgroups"},
         .properties = {"tied_operands"},
         .decode = decodeDispatchWorkgroups,
         .relateSizes = [](SizeFacts &facts, ForeignOp op) {
           tieAll(facts, op.getGroup(1), op.getGroup(2));
           tieAll(facts, op->getResults(), op.getGroup(3));
         }});
  s.add({.names = {"flow.dispatch.workgroup.id"},
         .properties = {"dimension"},
         .decode = decodeWorkgroupQuery<&LaunchSlots::blockId>});
  s.add({.names = {"flow.dispatch.workgroup.count"},
         .properties = {"dimension"},
         .decode = decodeWorkgroupQuery<&LaunchSlots::gridSize>});
  // `makeRunnable` replaces all but the first.
  for (StringRef name : {"flow.return", "flow.dispatch", "flow.executable",
                         "flow.tensor.constant"})
    s.add(name, nullptr);
}
