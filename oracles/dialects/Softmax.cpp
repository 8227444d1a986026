#include "oracles/dialects/Softmax.h"

using namespace forall;

Softmax::Softmax(ElementType type)
    : max(getKernel("arith.maxnumf", type)),
      subtract(getKernel("arith.subf", type)), exp(getKernel("math.exp", type)),
      add(getCombiner("add", type)), divide(getKernel("arith.divf", type)) {
  exp.numOperands = 1;
}

/// Combines each row of `in` along `dim`, which gets the size 1. Without
/// `start` it starts from the row's first element.
static ViewPtr reduceRows(Worker &w, const ViewPtr &in, size_t dim,
                          const ScalarKernel &combine,
                          std::optional<Scalar> start) {
  Shape rows = in->sizes;
  rows[dim] = std::min<int64_t>(rows[dim], 1);
  auto element = [in, dim, &combine, start](Worker &w,
                                            ArrayRef<int64_t> first) {
    Scalar total = start ? *start : w.load(*in, first);
    for (Shape point(first); point[dim] < in->sizes[dim]; ++point[dim])
      total = combine(w, {total, w.load(*in, point)});
    return total;
  };
  return w.define(rows, element, /*isDear=*/true);
}

static Scalar loadRow(Worker &w, const View &rows, ArrayRef<int64_t> point,
                      size_t dim) {
  Shape first(point);
  first[dim] = 0;
  return w.load(rows, first);
}

ViewPtr Softmax::operator()(Worker &w, const ViewPtr &in, size_t dim) const {
  ViewPtr largest = reduceRows(w, in, dim, max, std::nullopt);
  auto getPower = [this, in, largest, dim](Worker &w, ArrayRef<int64_t> point) {
    return exp(w, {subtract(w, {w.load(*in, point),
                                loadRow(w, *largest, point, dim)})});
  };
  ViewPtr powers =
      largest ? w.define(in->sizes, getPower, /*isDear=*/true) : nullptr;
  if (!powers)
    return nullptr;
  ViewPtr sums = reduceRows(w, powers, dim, add, Scalar());
  return w.define(in->sizes, [this, powers, sums,
                              dim](Worker &w, ArrayRef<int64_t> point) {
    return divide(w, {w.load(*powers, point), loadRow(w, *sums, point, dim)});
  });
}
