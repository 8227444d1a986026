#include "core/Tensor.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"

#include <charconv>
#include <cmath>

using namespace forall;
using llvm::APFloat;

Shape forall::delinearize(int64_t index, ArrayRef<int64_t> shape) {
  Shape coordinates(shape.size());
  for (size_t i = shape.size(); i-- > 0 && index;) {
    coordinates[i] = index % shape[i];
    index /= shape[i];
  }
  return coordinates;
}

Shape forall::getDenseStrides(ArrayRef<int64_t> shape) {
  Shape strides;
  setDenseStrides(shape, strides);
  return strides;
}

std::optional<ElementType> ElementType::get(mlir::Type type) {
  // Asking for an interface is slow, so the usual types come first.
  if (auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(type))
    type = tensor.getElementType();
  else if (!llvm::isa<mlir::IndexType, mlir::IntegerType>(type))
    type = mlir::getElementTypeOrSelf(type);
  ElementType result;
  if (auto integer = llvm::dyn_cast<mlir::IntegerType>(type))
    result.width = integer.getWidth();
  else if (llvm::isa<mlir::IndexType>(type))
    return result;
  else if (auto real = llvm::dyn_cast<mlir::FloatType>(type))
    result = {real.getWidth(), &real.getFloatSemantics()};
  else
    return std::nullopt;
  return result.width == 0 || result.width > 64 ? std::nullopt
                                                : std::optional(result);
}

static APFloat convert(APFloat value, const llvm::fltSemantics &to) {
  bool lost = false;
  value.convert(to, APFloat::rmNearestTiesToEven, &lost);
  return value;
}

const HalfRounding &HalfRounding::of(const ElementType &type) {
  static constexpr HalfRounding kHalf = {0x1p42, 0x1p-14, 0x1.ffcp15},
                                kBrain = {0x1p45, 0x1p-126, 0x1.fep127};
  return type.semantics == &APFloat::IEEEhalf() ? kHalf : kBrain;
}

double ElementType::round(double value) const {
  if (width == 64)
    return value;
  if (width == 32)
    return static_cast<float>(value);
  if (width == 16 && !std::isnan(value))
    return HalfRounding::of(*this)(value);
  return convert(convert(APFloat(value), *semantics), APFloat::IEEEdouble())
      .convertToDouble();
}

bool ElementType::holds(double rounded) const {
  if (std::isnan(rounded))
    return APFloat::semanticsHasNaN(*semantics);
  return (!std::isinf(rounded) || APFloat::semanticsHasInf(*semantics)) &&
         (rounded != 0 || APFloat::semanticsHasZero(*semantics)) &&
         (rounded >= 0 || APFloat::semanticsHasSignedRepr(*semantics));
}

Scalar ElementType::fromFloat(double value) const {
  double rounded = round(value);
  return Scalar::ofFloat(width > 8 || holds(rounded) ? rounded : 1);
}

Scalar ElementType::fromInteger(int64_t value) const {
  return isFloat() ? fromFloat(static_cast<double>(value))
                   : Scalar{wrap(value)};
}

/// Whether `type` has NaNs with a payload. A conversion would make those quiet,
/// so their bits are moved to and from those of a `double` by hand.
static bool hasPayloads(const ElementType &type) {
  return llvm::is_contained({16U, 32U, 64U}, type.width);
}
constexpr unsigned kDoublePrecision = 53;

uint64_t ElementType::encode(Scalar value) const {
  if (!isFloat())
    return asUnsigned(value.bits);
  uint64_t stored = convert(APFloat(value.asFloat()), *semantics)
                        .bitcastToAPInt()
                        .getZExtValue();
  if (!std::isnan(value.asFloat()) || !hasPayloads(*this))
    return stored;
  uint64_t mask = llvm::maskTrailingOnes<uint64_t>(getPrecision() - 1);
  uint64_t payload = (value.bits >> (kDoublePrecision - getPrecision())) & mask;
  return payload ? (stored & ~mask) | payload : stored;
}

Scalar ElementType::decode(uint64_t stored) const {
  if (!isFloat())
    return {wrap(stored)};
  APFloat value(*semantics,
                llvm::APInt(width, asUnsigned(static_cast<int64_t>(stored))));
  Scalar wide =
      Scalar::ofFloat(convert(value, APFloat::IEEEdouble()).convertToDouble());
  if (value.isSignaling() && hasPayloads(*this))
    wide.bits &= ~(int64_t(1) << (kDoublePrecision - 2));
  return wide;
}

std::string ElementType::print(Scalar value) const {
  if (value.poison)
    return "?";
  if (!isFloat())
    return std::to_string(width == 1 ? value.bits & 1 : value.bits);
  char text[32];
  std::to_chars_result end =
      width == 64 ? std::to_chars(text, std::end(text), value.asFloat())
                  : std::to_chars(text, std::end(text),
                                  static_cast<float>(value.asFloat()));
  return {text, end.ptr};
}

std::optional<Scalar> ElementType::parse(StringRef text) const {
  double real = 0;
  int64_t integer = text == "true";
  text.consume_front("+");
  if (isFloat() && llvm::to_float(text, real))
    return Scalar::ofFloat(round(real));
  if (!isFloat() &&
      (text == "true" || text == "false" ||
       llvm::to_integer(text, integer, 10)) &&
      (llvm::isIntN(width, integer) || llvm::isUIntN(width, integer)))
    return fromInteger(integer);
  return std::nullopt;
}

int64_t forall::getInputBound(const ElementType &type) {
  if (!type.isFloat())
    return std::clamp<int64_t>(llvm::maxIntN(type.width), 1, 509);
  unsigned precision = type.getPrecision();
  return precision >= 24 ? 127 : precision >= 11 ? 11 : 5;
}

static void printNested(llvm::raw_ostream &os, const ElementType &type,
                        ArrayRef<int64_t> shape, ArrayRef<Scalar> cells,
                        unsigned depth) {
  if (shape.empty()) {
    os << type.print(cells.front());
    return;
  }
  size_t stride = countElements(shape.drop_front());
  os << "[";
  for (int64_t i = 0; i < shape.front(); ++i) {
    if (i && shape.size() > 1)
      (os << ",\n").indent(depth + 1);
    else if (i)
      os << ", ";
    printNested(os, type, shape.drop_front(), cells.slice(i * stride, stride),
                depth + 1);
  }
  os << "]";
}

std::string Tensor::print() const {
  if (cells.empty())
    return "[]";
  std::string text;
  llvm::raw_string_ostream os(text);
  printNested(os, type, shape, cells, 0);
  return text;
}
