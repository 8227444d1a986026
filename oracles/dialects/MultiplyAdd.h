// One term of a sum of products that may be added up in any order.

#ifndef FORALL_ORACLES_DIALECTS_MULTIPLYADD_H
#define FORALL_ORACLES_DIALECTS_MULTIPLYADD_H

#include "oracles/ScalarKernel.h"

namespace forall {

class MultiplyAdd {
public:
  /// The factors are first converted to the type of the sum.
  MultiplyAdd(ElementType lhs, ElementType rhs, ElementType sum)
      : promotions{getPromotion(lhs, sum), getPromotion(rhs, sum)},
        multiply(getKernel(sum.isFloat() ? "arith.mulf" : "arith.muli", sum)),
        add(getCombiner("add", sum)),
        isSingle(sum.semantics == &llvm::APFloat::IEEEsingle() &&
                 lhs.isFloat() && rhs.isFloat() &&
                 std::max(lhs.width, rhs.width) <= sum.width) {}

  Scalar operator()(Worker &w, Scalar sum, Scalar lhs, Scalar rhs) const {
    if (isSingle && !(sum.poison | lhs.poison | rhs.poison) &&
        !w.machine.options.domain) {
      auto product = static_cast<float>(lhs.asFloat() * rhs.asFloat());
      return Scalar::ofFloat(static_cast<float>(sum.asFloat() + product));
    }
    return add(w, {sum, multiply(w, {convert(w, promotions[0], lhs),
                                     convert(w, promotions[1], rhs)})});
  }

private:
  ScalarKernel promotions[2], multiply, add;
  /// Whether it computes in f32, which has a short cut.
  bool isSingle;
};

} // namespace forall

#endif // FORALL_ORACLES_DIALECTS_MULTIPLYADD_H
