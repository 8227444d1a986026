// Numbers and arrays of numbers, as programs take and give them.

#ifndef FORALL_CORE_TENSOR_H
#define FORALL_CORE_TENSOR_H

#include "core/Support.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>
#include <vector>

namespace mlir {
class Type;
} // namespace mlir

namespace forall {

using Shape = SmallVector<int64_t, 4>;

/// The product of `shape`, saturating at the largest `int64_t`.
inline int64_t countElements(ArrayRef<int64_t> shape) {
  int64_t count = 1;
  for (int64_t size : shape)
    if (llvm::MulOverflow(count, size, count))
      count = INT64_MAX;
  return count;
}
/// The coordinates of row-major position `index`.
Shape delinearize(int64_t index, ArrayRef<int64_t> shape);
/// The row-major strides of `shape`.
Shape getDenseStrides(ArrayRef<int64_t> shape);
inline void setDenseStrides(ArrayRef<int64_t> shape, Shape &strides) {
  strides.resize_for_overwrite(shape.size());
  uint64_t stride = 1;
  for (size_t i = shape.size(); i-- > 0; stride *= shape[i])
    strides[i] = static_cast<int64_t>(stride);
}

/// Names the reason that a value is undefined. Zero means that it is defined.
using PoisonId = uint32_t;

/// One number. Integers are kept sign-extended, and floats as the `double` of
/// the same value.
struct Scalar {
  int64_t bits = 0;
  PoisonId poison = 0;
  /// For a float that a kernel gives: how far other correct implementations
  /// of that kernel may be from it.
  float error = 0;

  static Scalar ofFloat(double value) {
    return {llvm::bit_cast<int64_t>(value)};
  }
  double asFloat() const { return llvm::bit_cast<double>(bits); }
};

/// An integer type of up to 64 bits, or a float type no wider than `double`.
struct ElementType {
  unsigned width = 64;
  /// Null for integers.
  const llvm::fltSemantics *semantics = nullptr;

  /// The type of `type`, or of its elements, if it has one.
  static std::optional<ElementType> get(mlir::Type type);

  bool isFloat() const { return semantics; }
  unsigned getPrecision() const {
    return llvm::APFloat::semanticsPrecision(*semantics);
  }
  int64_t wrap(uint64_t value) const {
    return llvm::SignExtend64(value, width);
  }
  uint64_t asUnsigned(int64_t value) const {
    return value & (~uint64_t(0) >> (64 - width));
  }
  /// The nearest value of this float type.
  double round(double value) const;
  /// Whether this float type has `rounded`, which `round` gave. Some narrow
  /// ones lack NaN, the infinities, zero or a sign.
  bool holds(double rounded) const;
  /// `value` as an input: rounded, or 1 if the type has no such number.
  Scalar fromFloat(double value) const;

  Scalar fromInteger(int64_t value) const;
  /// Converts to and from the bits that memory would hold.
  uint64_t encode(Scalar value) const;
  Scalar decode(uint64_t stored) const;
  std::string print(Scalar value) const;
  /// Takes a decimal number, `true` or `false`, if the type can hold it.
  std::optional<Scalar> parse(StringRef text) const;

  bool operator==(const ElementType &) const = default;
};

/// `ElementType::round` for f16 and bf16, in a form that can be vectorized.
struct HalfRounding {
  static const HalfRounding &of(const ElementType &type);

  double operator()(double value) const {
    // Adding a large enough power of two pushes out the bits to be dropped.
    constexpr uint64_t kExponentBits = uint64_t(0x7ff) << 52;
    auto power =
        llvm::bit_cast<double>(llvm::bit_cast<uint64_t>(value) & kExponentBits);
    double shift = std::min(std::max(power, leastNormal), largest) * scale,
           size = (std::abs(value) + shift) - shift;
    return std::copysign(size > largest ? INFINITY : size, value);
  }

  double scale, leastNormal, largest;
};

/// A word that looks random, and depends only on these two.
inline uint64_t scramble(uint64_t stream, uint64_t number) {
  auto mix = [](uint64_t word) {
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
    word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
    return word ^ (word >> 31);
  };
  return mix(mix(stream + 0x9e3779b97f4a7c15) + number);
}

/// The largest magnitude of a first input of `type`. For floats it is small
/// enough that sums of products mostly stay exact.
int64_t getInputBound(const ElementType &type);

/// An argument or output of a program. A scalar has rank 0.
struct Tensor {
  ElementType type;
  Shape shape;
  std::vector<Scalar> cells;

  /// Nested lists, with `?` for undefined cells.
  std::string print() const;
};

} // namespace forall

#endif // FORALL_CORE_TENSOR_H
