// Operations on single numbers, shared by every op that computes with them.

#ifndef FORALL_ORACLES_SCALARKERNEL_H
#define FORALL_ORACLES_SCALARKERNEL_H

#include "oracles/Decoder.h"

#include <array>

namespace forall {

/// Up to three operands. Those that an op lacks are zero.
using Operands = std::array<Scalar, 3>;

/// When a float operation gives a result that is not exact.
enum class Rounding : uint8_t {
  /// Never.
  None,
  /// When the sum, difference or product does not fit.
  Sum,
  Difference,
  Product,
  /// Always: implementations may differ in the last places.
  Approximate,
};

/// An operation together with its types. Exactly one function is set.
struct ScalarKernel {
  /// Gives nothing where the operation has no value, as for a division by zero.
  std::optional<int64_t> (*onIntegers)(int64_t, int64_t,
                                       const ElementType &) = nullptr;
  double (*onFloats)(double, double, double) = nullptr;
  std::optional<Scalar> (*onScalars)(const ScalarKernel &,
                                     const Operands &) = nullptr;
  Rounding rounding = Rounding::None;
  /// The types of the first operand and of the result.
  ElementType from, to;
  /// The predicate of a comparison.
  int64_t predicate = 0;

  /// Poison in, poison out.
  Scalar operator()(Worker &worker, const Operands &operands) const;

  /// Rounds `value`, which is off by at most `error`, to the result's type.
  Scalar round(double value, double error, bool inexact) const;
};

/// Makes the op `name` apply `kernel` to scalars, or to each element.
void addElementwise(Semantics &semantics, StringRef name, ScalarKernel kernel);

/// The kernel that `addElementwise` gave to the op `name`, on `type`.
ScalarKernel getKernel(StringRef name, ElementType type);

/// The kernel of a reduction, by the name that the vector, gpu and memref
/// dialects give its kind: "add", "maxsi", "minnumf" and so on.
ScalarKernel getCombiner(StringRef kind, ElementType type);

/// Emits `compute` on the operands of `op`, or on each of their elements.
void emitElementwise(Decoder &d, mlir::ValueRange operands, mlir::Value result,
                     std::function<Scalar(Worker &, const Operands &)> compute);

} // namespace forall

#endif // FORALL_ORACLES_SCALARKERNEL_H
