// Ops in which the lanes of a warp pass values to each other.

#ifndef FORALL_ORACLES_DIALECTS_LANES_H
#define FORALL_ORACLES_DIALECTS_LANES_H

#include "oracles/Decoder.h"

namespace forall {

/// Lets the first `width` lanes of each warp see each other's `value`.
void emitExchange(Decoder &d, mlir::Value value, Slot width,
                  Wait::Kind kind = Wait::Exchange);

/// What `lane` of the worker's warp gave to the last exchange. Empty if it took
/// no part, or there is no such lane.
ArrayRef<Scalar> getOffer(const Worker &w, int64_t lane);

/// Gives `out` the shape of `in`, and `element(i)` as its elements.
Flow giveLike(Worker &w, Slot in, Slot out,
              function_ref<Scalar(size_t)> element);

/// Gives `out` what `lane` gave to the last exchange of `in`, or else poison.
Flow giveOffer(Worker &w, Slot in, Slot out, int64_t lane);

} // namespace forall

#endif // FORALL_ORACLES_DIALECTS_LANES_H
