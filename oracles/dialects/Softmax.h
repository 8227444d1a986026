// The softmax function, for the ops that compute it.

#ifndef FORALL_ORACLES_DIALECTS_SOFTMAX_H
#define FORALL_ORACLES_DIALECTS_SOFTMAX_H

#include "oracles/ScalarKernel.h"

namespace forall {

class Softmax {
public:
  explicit Softmax(ElementType type);

  /// Of `in`, a view of a `Constant` buffer, along `dim`. Null after a fault.
  ViewPtr operator()(Worker &w, const ViewPtr &in, size_t dim) const;

private:
  ScalarKernel max, subtract, exp, add, divide;
};

} // namespace forall

#endif // FORALL_ORACLES_DIALECTS_SOFTMAX_H
