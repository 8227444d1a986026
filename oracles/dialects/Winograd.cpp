// Linalg's ops for Winograd convolution. Each multiplies tiles by a constant
// matrix from the left and from the right.

#include "oracles/dialects/Foreign.h"
#include "oracles/dialects/MultiplyAdd.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace forall;

namespace {
using Matrix = std::vector<std::vector<double>>;

/// F(m, r): m outputs of a filter of size r, from m + r - 1 inputs.
struct Minimal {
  Matrix filter, input, output;
  /// What `output` has been divided by.
  double scale;
};

/// The products that one op needs, in the type of its result.
class WinogradCode {
public:
  WinogradCode(Operation *op, linalg::WinogradConv2DFmr kind);
  /// Multiplies each line of `in` along `dim` by `matrix`. Lines of one element
  /// stay as they are.
  ViewPtr transform(Worker &w, const ViewPtr &in, size_t dim,
                    const Matrix &matrix) const;

  const Minimal &minimal;
  ElementType type;
  MultiplyAdd multiplyAdd;
};
} // namespace

/// The matrices G, B transposed and A transposed, with the interpolation points
/// and scaling that MLIR's decomposition uses.
static const Minimal &getMinimal(linalg::WinogradConv2DFmr kind) {
  auto over = [](double divisor, Matrix matrix) {
    for (std::vector<double> &row : matrix)
      for (double &entry : row)
        entry /= divisor;
    return matrix;
  };
  // clang-format off
  static const Minimal f23 = {
      over(2, {{-2, 0, 0}, {1, -1, 1}, {1, 1, 1}, {0, 0, 2}}),
      {{-1, 0, 1, 0}, {0, -1, 1, 0}, {0, 1, 1, 0}, {0, -1, 0, 1}},
      {{1, 1, 1, 0}, {0, -1, 1, 1}}, 1};
  static const Minimal f43 = {
      over(12, {{12, 0, 0}, {-4, 4, -4}, {-4, -4, -4}, {1, -2, 4}, {1, 2, 4}, {0, 0, 12}}),
      over(16, {{4, 0, -5, 0, 1, 0}, {0, 4, -4, -1, 1, 0}, {0, -4, -4, 1, 1, 0},
                {0, 4, -2, -4, 2, 0}, {0, -4, -2, 4, 2, 0}, {0, 4, 0, -5, 0, 1}}),
      over(8, {{1, 2, 2, 1, 1, 0}, {0, -2, 2, -2, 2, 0}, {0, 2, 2, 4, 4, 0}, {0, -2, 2, -8, 8, 4}}), 32};
  static const Minimal f25 = {
      over(60, {{60, 0, 0, 0, 0}, {10, -10, 10, -10, 10}, {-10, -10, -10, -10, -10},
                {-16, 8, -4, 2, -1}, {1, 2, 4, 8, 16}, {0, 0, 0, 0, 60}}),
      over(16, {{2, 3, -4, -3, 2, 0}, {0, 2, 1, -5, 2, 0}, {0, -2, -5, -1, 2, 0},
                {0, 4, -2, -4, 2, 0}, {0, -2, -4, 2, 4, 0}, {0, 2, 3, -4, -3, 2}}),
      over(2, {{1, 2, 2, 4, 2, 0}, {0, -2, 2, -2, 4, 1}}), 16};
  // clang-format on
  if (kind == linalg::WinogradConv2DFmr::F_2_3)
    return f23;
  return kind == linalg::WinogradConv2DFmr::F_4_3 ? f43 : f25;
}

WinogradCode::WinogradCode(Operation *op, linalg::WinogradConv2DFmr kind)
    : minimal(getMinimal(kind)), type(Decoder::elementType(op->getResult(0))),
      multiplyAdd(type, type, type) {}

ViewPtr WinogradCode::transform(Worker &w, const ViewPtr &in, size_t dim,
                                const Matrix &matrix) const {
  Worker::require(in != nullptr);
  Shape sizes = in->sizes;
  if (sizes[dim] == 1)
    return in;
  sizes[dim] = int64_t(matrix.size());
  return w.define(
      sizes,
      [this, in, dim, &matrix](Worker &w, ArrayRef<int64_t> point) {
        Scalar sum;
        Shape from(point);
        for (auto [i, entry] : llvm::enumerate(matrix[point[dim]])) {
          from[dim] = int64_t(i);
          sum = multiplyAdd(w, sum, Scalar::ofFloat(type.round(entry)),
                            loadChecked(w, *in, from));
        }
        return sum;
      },
      /*isDear=*/true);
}

/// Whether the shapes of an op's input and init are as its verifier would ask,
/// if they were static.
static bool haveShapes(Operation *op, const Minimal &minimal,
                       ArrayRef<int64_t> in, ArrayRef<int64_t> init) {
  auto m = int64_t(minimal.output.size()),
       alpha = int64_t(minimal.input.size());
  int64_t r = alpha - m + 1;
  bool fits = true;
  for (size_t dim : {0, 1}) {
    if (isa<linalg::WinogradFilterTransformOp>(op))
      fits &= in[dim + 1] == 1 ? init[dim] == 1
                               : in[dim + 1] == r && init[dim] == alpha;
    else if (isa<linalg::WinogradInputTransformOp>(op))
      fits &= init[dim] == 1 ? init[dim + 2] == in[dim + 1]
                             : init[dim] == alpha &&
                                   init[dim + 2] == (in[dim + 1] - r + 1) / m;
    else
      fits &= (in[dim] == 1 || in[dim] == alpha) &&
              init[dim + 1] == (in[dim] == 1 ? 1 : m) * in[dim + 2];
  }
  if (isa<linalg::WinogradFilterTransformOp>(op))
    return fits && init[2] == in[3] && init[3] == in[0];
  if (isa<linalg::WinogradInputTransformOp>(op))
    return fits && init[4] == in[0] && init[5] == in[3];
  return fits && init[0] == in[4] && init[3] == in[5];
}

/// `compute` gets the input and the init.
template <typename OpT>
static void emitWinograd(Decoder &d, OpT op,
                         ViewPtr (*compute)(Worker &, const WinogradCode &,
                                            const ViewPtr &, const ViewPtr &)) {
  if (!d.elementType(op).isFloat() ||
      d.elementType(op) != d.elementType(op->getOperand(0)))
    return d.emitUnsupported(
        "has no semantics on integers or mixed types here");
  d.noteFastAlgorithm();
  d.emit([code = WinogradCode(op, op.getFmr()), compute,
          in = d.slots(op->getOperands()), out = d.slot(op)](Worker &w) {
    ViewPtr input = w.getValue(in[0]), init = w.getValue(in[1]);
    if (w.machine.options.strictShapes && input && init &&
        !haveShapes(w.getOp(), code.minimal, input->sizes, init->sizes))
      return w.fail(Verdict::Undefined,
                    strfmt("'{0}' cannot take shape [{1}] to shape [{2}]",
                           w.getOp()->getName(), joined(input->sizes),
                           joined(init->sizes)));
    return w.give(out, compute(w, code, input, init));
  });
}

/// From (F, H, W, C) to (H', W', C, F).
static void decodeFilterTransform(Decoder &d,
                                  linalg::WinogradFilterTransformOp op) {
  emitWinograd(d, op,
               [](Worker &w, const WinogradCode &code, const ViewPtr &in,
                  const ViewPtr &init) {
                 ViewPtr done = code.transform(
                     w, code.transform(w, in, 1, code.minimal.filter), 2,
                     code.minimal.filter);
                 Worker::require(done != nullptr);
                 return w.define(init->sizes, [done](Worker &w,
                                                     ArrayRef<int64_t> point) {
                   return loadChecked(w, *done, project(point, {3, 0, 1, 2}));
                 });
               });
}

/// From (N, H, W, C) to (H', W', row of tiles, column of tiles, N, C).
static void decodeInputTransform(Decoder &d,
                                 linalg::WinogradInputTransformOp op) {
  emitWinograd(
      d, op,
      [](Worker &w, const WinogradCode &code, const ViewPtr &in,
         const ViewPtr &init) -> ViewPtr {
        // Only a static size of 1 leaves a dimension as it is.
        for (unsigned dim : {0, 1})
          if (init->sizes[dim] == 1 &&
              cast<ShapedType>(w.getOp()->getOperand(0).getType())
                  .isDynamicDim(dim + 1)) {
            w.fail(FaultKind::ShapeMisfit,
                   "'linalg.winograd_input_transform' needs whole tiles for a "
                   "dynamic size");
            return nullptr;
          }
        auto getStep = [&](size_t dim) {
          return init->sizes[dim] == 1 ? 1
                                       : int64_t(code.minimal.output.size());
        };
        ViewPtr tiles =
            w.define(init->sizes, [in, down = getStep(0), across = getStep(1)](
                                      Worker &w, ArrayRef<int64_t> p) {
              return loadChecked(
                  w, *in,
                  {p[4], (p[2] * down) + p[0], (p[3] * across) + p[1], p[5]});
            });
        return code.transform(w,
                              code.transform(w, tiles, 0, code.minimal.input),
                              1, code.minimal.input);
      });
}

/// The way back. It adds to its init.
static void decodeOutputTransform(Decoder &d,
                                  linalg::WinogradOutputTransformOp op) {
  emitWinograd(
      d, op,
      [](Worker &w, const WinogradCode &code, const ViewPtr &in,
         const ViewPtr &init) {
        ViewPtr tiles =
            code.transform(w, code.transform(w, in, 0, code.minimal.output), 1,
                           code.minimal.output);
        Worker::require(tiles != nullptr);
        double scale = (in->sizes[0] == 1 ? 1 : code.minimal.scale) *
                       (in->sizes[1] == 1 ? 1 : code.minimal.scale);
        return w.define(init->sizes, [&code, tiles, init,
                                      scale](Worker &w, ArrayRef<int64_t> p) {
          int64_t height = tiles->sizes[0], width = tiles->sizes[1];
          return code.multiplyAdd(
              w, w.load(*init, p), Scalar::ofFloat(scale),
              loadChecked(w, *tiles,
                          {p[1] % height, p[2] % width, p[1] / height,
                           p[2] / width, p[0], p[3]}));
        });
      });
}

void forall::addWinogradOps(Semantics &s) {
  s.add(decodeFilterTransform);
  s.add(decodeInputTransform);
  s.add(decodeOutputTransform);
}
