// Reading and making vectors one element at a time.

#ifndef FORALL_ORACLES_DIALECTS_VECTORELEMENTS_H
#define FORALL_ORACLES_DIALECTS_VECTORELEMENTS_H

#include "oracles/Decoder.h"

namespace forall {

using Point = ArrayRef<int64_t>;

inline Point shapeOf(mlir::Value value) {
  auto type = llvm::dyn_cast<mlir::VectorType>(value.getType());
  return type ? type.getShape() : Point();
}

/// The element of a vector at `point`, or a scalar itself.
inline Scalar elementOf(Worker &w, Slot slot, Point point) {
  return slot.isShaped ? w.view(slot)->at(point) : w[slot];
}

/// Emits an op whose `result`, a vector or a scalar, is given by `element`.
inline void emitGenerated(Decoder &d, mlir::Value result,
                          std::function<Scalar(Worker &, Point)> element) {
  d.emit([shape = shapeOf(result), out = d.slot(result),
          element = std::move(element)](Worker &w) {
    if (!out.isShaped) {
      w[out] = element(w, {});
      return Flow::Next;
    }
    ViewPtr vector = w.allocate(shape);
    if (vector)
      forEachPoint(shape,
                   [&](Point point) { vector->at(point) = element(w, point); });
    return w.give(out, vector);
  });
}

} // namespace forall

#endif // FORALL_ORACLES_DIALECTS_VECTORELEMENTS_H
