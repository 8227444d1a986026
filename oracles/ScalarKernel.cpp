#include "oracles/ScalarKernel.h"

#include "llvm/ADT/StringSwitch.h"

#include <cfloat>
#include <cmath>

using namespace forall;

/// Whether `result` lost something already as a `double`.
static bool isInexact(Rounding rounding, double a, double b, double result) {
  if (rounding == Rounding::Difference)
    b = -b;
  if (rounding == Rounding::Sum || rounding == Rounding::Difference)
    // The sign of a sum of zeros depends on how it is associated.
    return result - a != b || result - b != a ||
           (a == 0 && b == 0 && std::signbit(a) != std::signbit(b));
  if (rounding == Rounding::Product)
    return std::fma(a, b, -result) != 0;
  return rounding == Rounding::Approximate;
}

Scalar ScalarKernel::round(double value, double error, bool inexact) const {
  double rounded = to.round(value);
  Scalar result = Scalar::ofFloat(rounded);
  if (!std::isfinite(value))
    return result;
  if (inexact || rounded != value) {
    double units = rounding == Rounding::Approximate ? 2 : 1;
    error += std::ldexp(std::abs(rounded) * units, 1 - int(to.getPrecision()));
    error = std::max<double>(error, FLT_TRUE_MIN);
  }
  result.error = static_cast<float>(error);
  return result;
}

static Scalar applyToFloats(const ScalarKernel &kernel, const Operands &in) {
  double x[] = {in[0].asFloat(), in[1].asFloat(), in[2].asFloat()};
  double value = kernel.onFloats(x[0], x[1], x[2]);
  // An operand's error reaches the result as far as moving the operand does.
  double error = 0;
  for (size_t i = 0; i < in.size(); ++i) {
    if (in[i].error == 0)
      continue;
    double worst = FLT_TRUE_MIN;
    for (double shift : {-in[i].error, in[i].error}) {
      x[i] = in[i].asFloat() + shift;
      worst =
          std::fmax(worst, std::abs(kernel.onFloats(x[0], x[1], x[2]) - value));
    }
    x[i] = in[i].asFloat();
    error += worst;
  }
  return kernel.round(value, error,
                      (error != 0 && kernel.rounding != Rounding::None) ||
                          isInexact(kernel.rounding, x[0], x[1], value));
}

Scalar ScalarKernel::operator()(Worker &worker, const Operands &in) const {
  if (in[0].poison | in[1].poison | in[2].poison)
    return {.poison = std::max({in[0].poison, in[1].poison, in[2].poison})};
  if (!onIntegers)
    worker.machine.stepsLeft -= to.width < 32 || in[0].error + in[1].error != 0
                                    ? 2 * kEmulatedSteps
                                    : kEmulatedSteps;
  if (onFloats)
    return applyToFloats(*this, in);
  if (onIntegers) {
    if (std::optional<int64_t> value = onIntegers(in[0].bits, in[1].bits, from))
      return {to.wrap(*value)};
  } else if (std::optional<Scalar> value = onScalars(*this, in)) {
    return *value;
  }
  return worker.makePoison("an undefined result");
}

void forall::emitElementwise(
    Decoder &d, mlir::ValueRange operands, mlir::Value result,
    std::function<Scalar(Worker &, const Operands &)> compute) {
  d.emit([in = d.slots(operands), out = d.slot(result),
          compute = std::move(compute)](Worker &w) {
    Operands values;
    std::array<ViewPtr, 3> views;
    const View *shaped = nullptr;
    for (auto [slot, value, view] : llvm::zip(in, values, views)) {
      if (!slot.isShaped) {
        value = w[slot];
        continue;
      }
      view = w.read(slot);
      if (shaped && shaped->sizes != view->sizes)
        return w.fail(Verdict::Undefined,
                      strfmt("'{0}' is out of bounds: its operands differ in "
                             "shape",
                             w.getOp()->getName()));
      shaped = view.get();
    }
    if (!shaped) {
      w[out] = compute(w, values);
      return Flow::Next;
    }
    ViewPtr results = w.snapshot(*shaped);
    for (auto [i, cell] : llvm::enumerate(results->cells())) {
      for (auto [value, view] : llvm::zip_equal(values, views))
        if (view)
          value = view->cells()[i];
      cell = compute(w, values);
    }
    return w.give(out, std::move(results));
  });
}

static llvm::StringMap<ScalarKernel> &getKernels() {
  static llvm::StringMap<ScalarKernel> kernels;
  return kernels;
}

/// Emits an operation on integers that wraps, without calling `kernel`.
template <typename Fn>
static void emitOnIntegers(Decoder &d, const ScalarKernel &kernel, Slot lhs,
                           Slot rhs, Slot out) {
  d.emit([lhs, rhs, out, width = kernel.to.width](Worker &w) {
    Scalar a = w[lhs], b = w[rhs];
    w[out] = a.poison | b.poison
                 ? Scalar{.poison = std::max(a.poison, b.poison)}
                 : Scalar{llvm::SignExtend64(
                       Fn()(uint64_t(a.bits), uint64_t(b.bits)), width)};
    return Flow::Next;
  });
}

/// Emits `kernel`, with a short cut for f32 where nothing is rounded.
template <typename Fn, Rounding Kind>
static void emitOnFloats(Decoder &d, const ScalarKernel &kernel, Slot lhs,
                         Slot rhs, Slot out) {
  d.emit([kernel, lhs, rhs, out](Worker &w) {
    Scalar a = w[lhs], b = w[rhs];
    double value = Fn()(a.asFloat(), b.asFloat());
    // The product of two narrower numbers fits a `double`.
    bool isExact = !(a.poison | b.poison) && a.error == 0 && b.error == 0 &&
                   kernel.to.width == 32 &&
                   static_cast<float>(value) == value &&
                   (Kind == Rounding::Product ||
                    !isInexact(Kind, a.asFloat(), b.asFloat(), value));
    w[out] = isExact ? Scalar::ofFloat(value) : kernel(w, {a, b});
    return Flow::Next;
  });
}

static void emitBinary(Decoder &d, const ScalarKernel &kernel, Slot lhs,
                       Slot rhs, Slot out) {
  d.emit([kernel, lhs, rhs, out](Worker &w) {
    w[out] = kernel(w, {w[lhs], w[rhs]});
    return Flow::Next;
  });
}

static void decodeElementwise(Decoder &d, mlir::Operation *op,
                              ScalarKernel kernel) {
  if (op->getNumOperands() == 1 && op->hasAttr("roundingmode"))
    return d.emitUnsupported("has no semantics with a rounding mode here");
  kernel.from = d.elementType(op->getOperand(0));
  kernel.to = d.elementType(op->getResult(0));
  if (auto predicate = op->getAttrOfType<mlir::IntegerAttr>("predicate"))
    kernel.predicate = predicate.getInt();
  Slot out = d.slot(op->getResult(0));
  if (out.isShaped || op->getNumOperands() != 2)
    return emitElementwise(d, op->getOperands(), op->getResult(0), kernel);
  // These few are nearly all the arithmetic of a run.
  auto *emit =
      llvm::StringSwitch<decltype(&emitBinary)>(op->getName().getStringRef())
          .Case("arith.addi", emitOnIntegers<std::plus<>>)
          .Case("arith.subi", emitOnIntegers<std::minus<>>)
          .Case("arith.muli", emitOnIntegers<std::multiplies<>>)
          .Case("arith.addf", emitOnFloats<std::plus<>, Rounding::Sum>)
          .Case("arith.subf", emitOnFloats<std::minus<>, Rounding::Difference>)
          .Case("arith.mulf",
                emitOnFloats<std::multiplies<>, Rounding::Product>)
          .Default(emitBinary);
  emit(d, kernel, d.slot(op->getOperand(0)), d.slot(op->getOperand(1)), out);
}

void forall::addElementwise(Semantics &semantics, StringRef name,
                            ScalarKernel kernel) {
  getKernels()[name] = kernel;
  semantics.add(name, [kernel](Decoder &d, mlir::Operation *op) {
    decodeElementwise(d, op, kernel);
  });
}

ScalarKernel forall::getKernel(StringRef name, ElementType type) {
  ScalarKernel kernel = getKernels().at(name);
  kernel.from = kernel.to = type;
  return kernel;
}

ScalarKernel forall::getCombiner(StringRef kind, ElementType type) {
  std::string name = "arith." + kind.str();
  if (!getKernels().contains(name))
    name += type.isFloat() ? "f" : "i";
  return getKernel(name, type);
}
