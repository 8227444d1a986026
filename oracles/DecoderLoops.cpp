// The instructions of sequential and parallel loops.

#include "oracles/Decoder.h"
#include "oracles/dialects/ScalarLoop.h"
#include "oracles/interpreter/Teams.h"
#include "oracles/trials/sampling/Sample.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace forall;

static Flow failOnStep(Worker &w, int64_t step) {
  return w.fail(Verdict::Undefined,
                strfmt("'{0}' has a step of {1}", w.getOp()->getName(), step));
}

void Decoder::emitCountedLoop(Slot iv, Slot low, Slot high, Slot step,
                              function_ref<void()> emitBody) {
  Slot trips = newSlot();
  Label body = newLabel(), end = newLabel();
  auto loop = dyn_cast<scf::ForOp>(op);
  bool isUnsigned = loop && loop.getUnsignedCmp();
  unsigned width = elementType(op->getRegion(0).getArgument(0)).width;
  // Without its sign bit, an unsigned number has the order of a signed one.
  int64_t flipped = isUnsigned ? INT64_MIN : 0;
  emit([=](Worker &w) {
    int64_t bounds[3] = {};
    for (auto [slot, bound] :
         llvm::zip_equal(std::array{low, high, step}, bounds))
      if (!w.observe(slot, bound, "a loop bound"))
        return Flow::Fault;
    w[iv] = w[low];
    w[trips] = {};
    bool isEmpty = (bounds[0] ^ flipped) >= (bounds[1] ^ flipped);
    if ((isUnsigned ? bounds[2] == 0 : bounds[2] <= 0) &&
        (!isEmpty || w.machine.options.strictShapes))
      return failOnStep(w, bounds[2]);
    return isEmpty ? w.jump(end) : Flow::Next;
  });
  if (loop && !isUnsigned)
    emitScalarLoop(*this, loop);
  bind(body);
  tripCounters.push_back(trips);
  emitBody();
  tripCounters.pop_back();
  // Lowered, a narrow counter that passes the end of its type starts anew.
  if (isUnsigned) {
    emit([=, largest = llvm::maxUIntN(width)](Worker &w) {
      ++w[trips].bits;
      uint64_t now = w[iv].bits & largest, stride = w[step].bits & largest;
      if (stride > largest - now)
        return w.fail(
            Verdict::Undefined,
            strfmt("the counter of 'scf.for' steps past {0}", largest));
      w[iv].bits = llvm::SignExtend64(now + stride, width);
      return now + stride < (w[high].bits & largest) ? w.jump(body)
                                                     : Flow::Next;
    });
    return bind(end);
  }
  emit([=, largest = llvm::maxIntN(width)](Worker &w) {
    ++w[trips].bits;
    bool overflows = llvm::AddOverflow(w[iv].bits, w[step].bits, w[iv].bits);
    if (w[iv].bits > largest)
      return w.fail(Verdict::Undefined,
                    strfmt("the counter of '{0}' steps to {1}, which i{2} "
                           "cannot hold",
                           w.getOp()->getName(), w[iv].bits, width));
    return !overflows && w[iv].bits < w[high].bits ? w.jump(body) : Flow::Next;
  });
  bind(end);
}

void Decoder::emitFor(mlir::MutableArrayRef<OpOperand> inits, Slot low,
                      Slot high, Slot step) {
  Region &region = op->getRegion(0);
  Slots carried = slots(region.getArguments().drop_front());
  for (auto [operand, target] : llvm::zip_equal(inits, carried)) {
    if (!target.isShaped || init(operand).inPlace) {
      emitMoves(moves(operand, target));
      continue;
    }
    emit([from = slot(operand.get()), to = target](Worker &w) {
      return w.give(to, w.read(from));
    });
  }
  emitCountedLoop(slot(region.getArgument(0)), low, high, step, [&] {
    decodeRegion(region, [&](Operation *yield) {
      emitMoves(moves(yield->getOpOperands(), carried));
    });
  });
  Moves out;
  for (auto [from, result] : llvm::zip_equal(carried, op->getResults()))
    out.push_back({from, slot(result), /*isLastUse=*/true});
  emitMoves(std::move(out));
}

bool forall::findExtents(Worker &w, ArrayRef<Slot> lows, ArrayRef<Slot> highs,
                         ArrayRef<Slot> steps, Shape &extents) {
  Shape bounds;
  for (size_t i = 0; i < lows.size(); ++i) {
    if (!w.observe({lows[i], highs[i], steps[i]}, bounds, "a loop bound"))
      return false;
    if (bounds[2] <= 0)
      return failOnStep(w, bounds[2]) != Flow::Fault;
    extents.push_back(
        bounds[0] >= bounds[1]
            ? 0
            : int64_t(std::min<uint64_t>(
                  llvm::divideCeil(uint64_t(bounds[1]) - bounds[0], bounds[2]),
                  INT64_MAX)));
  }
  return true;
}

void Decoder::emitParallelLoop(Level level, const Slots &ivs, const Slots &lows,
                               const Slots &highs, const Slots &steps,
                               function_ref<void()> emitBody) {
  Label body = outOfLine([&] {
    emit([=](Worker &w) {
      int64_t rest = w.place;
      for (size_t i = ivs.size(); i-- > 0;) {
        int64_t extent = w.team->spec.extents[i];
        w[ivs[i]] = {w[lows[i]].bits + rest % extent * w[steps[i]].bits};
        rest /= extent;
      }
      return Flow::Next;
    });
    llvm::SaveAndRestore outer(numParallelLoops, numParallelLoops + 1);
    emitBody();
  });
  // Workers that wait for each other have to run together.
  bool maySample =
      canSampleWorkers() && (level == Level::Block || !containsBarrier(op));
  emit([=](Worker &w) {
    Shape extents;
    if (!findExtents(w, lows, highs, steps, extents))
      return Flow::Fault;
    return Team::fork(w, {.level = level,
                          .extents = std::move(extents),
                          .body = body,
                          .maySample = maySample});
  });
  emit(Team::join);
}
