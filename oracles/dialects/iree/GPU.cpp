// The iree_gpu dialect.

#include "compiler/IREECodegen.h"
#include "compiler/SharedTensors.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "oracles/dialects/Records.h"
#include "oracles/interpreter/Slices.h"

using namespace mlir;
using namespace forall;

/// Whether dead-code removal would take `op` away, as far as `depth` ops show.
static bool isDead(Operation *op, int depth = 4) {
  return depth > 0 && wouldOpBeTriviallyDead(op) &&
         llvm::all_of(op->getUsers(),
                      [&](Operation *user) { return isDead(user, depth - 1); });
}

/// These barriers are pure ops, so one whose result is not needed orders
/// nothing.
static void decodeValueBarrier(Decoder &d, iree_gpu::ValueBarrierOp op) {
  if (!isDead(op))
    d.emitBarrier();
  d.emitForward();
}

static void decodeBarrierRegion(Decoder &d, iree_gpu::BarrierRegionOp op) {
  // A dead one orders nothing and writes nothing, but may still be out of
  // bounds.
  bool isDead = isOpTriviallyDead(op);
  if (isDead && op->walk([](DestinationStyleOpInterface) {
                    return WalkResult::interrupt();
                  }).wasInterrupted())
    return;
  if (!isDead)
    d.emitBarrier();
  d.emitMoves(
      d.moves(op->getOpOperands(), d.slots(op.getBody()->getArguments())));
  d.decodeRegion(op.getRegion(), [&](Operation *yield) {
    for (auto [value, result] :
         llvm::zip_equal(yield->getOperands(), op.getResults())) {
      Slot in = d.slot(value), out = d.slot(result);
      if (yieldsOwnSlice(op, value))
        d.emit([=](Worker &w) { return w.give(out, w.read(in)); });
      else
        d.emitMoves({{in, out}});
    }
  });
  if (!isDead)
    d.emitBarrier();
}

static void decodeShuffleTensor(Decoder &d, iree_gpu::ShuffleTensorOp op) {
  Slot storage = d.newSlot(/*isShaped=*/true);
  d.emit([slice = Slicer(d, op.getWrittenSlice(), op.getSource().getType()),
          in = d.slot(op.getSource()), shared = d.slot(op.getShared()),
          storage](Worker &w) {
    ViewPtr whole = w.view(shared);
    if (whole->buffer->kind != Buffer::Mutable) {
      bool isNew = false;
      whole = w.allocateShared(whole->sizes, w.getOp(), &isNew);
      // The first contents are there before any worker starts.
      if (whole && isNew)
        whole->buffer->cells = w.read(shared)->buffer->cells;
    }
    ViewPtr part = whole ? slice(w, *whole) : nullptr;
    return part && w.copy(*w.view(in), *part) ? w.give(storage, whole)
                                              : Flow::Fault;
  });
  d.emitBarrier();
  d.emit([slice = Slicer(d, op.getReadSlice(), op.getType()), storage,
          out = d.slot(op)](Worker &w) {
    ViewPtr part = slice(w, *w.view(storage));
    return w.give(out, part ? w.snapshot(*part) : nullptr);
  });
}

void forall::addIreeGpuOps(Semantics &s) {
  s.add(decodeValueBarrier);
  s.add(decodeBarrierRegion);
  s.add(decodeShuffleTensor);
  s.add({.names = {"iree_gpu.buffer_resource_cast"}, .forwards = true});
  // It orders no memory.
  s.add({.names = {"iree_gpu.global_subgroup_barrier"},
         .expand = [](Expansion &b, ForeignOp) -> OpRecord::Replacement {
           gpu::BarrierOp::create(b)->setAttr(kFencedSpaces,
                                              b.getArrayAttr({}));
           return SmallVector<Value>();
         }});
  s.addParts<iree_gpu::YieldOp>();
}
