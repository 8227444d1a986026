// A tensor as memory or a file holds it.

#ifndef FORALL_CORE_RAWTENSOR_H
#define FORALL_CORE_RAWTENSOR_H

#include "core/Tensor.h"

namespace forall {

/// The type that IREE's tools call `name`, such as "f16" or "ui8".
std::optional<ElementType> parseElementType(StringRef name);

struct RawTensor {
  /// The name of the elements' type. If it is empty, `bytes` is the text of a
  /// scalar, which takes the type of its argument.
  std::string type;
  Shape shape;
  /// Row-major and little-endian. An `i1` takes a byte.
  std::string bytes;
  FORALL_FIELDS(type, shape, bytes)

  bool operator==(const RawTensor &) const = default;

  /// Nothing if its type has no name. An undefined cell becomes 0.
  static std::optional<RawTensor> encode(const Tensor &tensor);
  /// Fails if the type is unknown, or `bytes` has another size than the shape.
  Expected<Tensor> decode() const;
  /// Such as "4x8xf32".
  std::string describe() const;
};

/// A value that is given for an argument, and so is not made up.
struct GivenInput {
  /// Such as "constant 2". If it is empty, the value is for the function's next
  /// argument. Several values for one binding fill its subspans in turn.
  std::string port;
  RawTensor value;
  FORALL_FIELDS(port, value)

  bool operator==(const GivenInput &) const = default;
};
using GivenInputs = std::vector<GivenInput>;

} // namespace forall

#endif // FORALL_CORE_RAWTENSOR_H
