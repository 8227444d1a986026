#include "oracles/ScalarKernel.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace forall;

/// The operands through which `op` may pass on an accumulator of a reduction
/// with the op `name`.
static mlir::ValueRange getCarriers(mlir::Operation *op, StringRef name) {
  StringRef own = op->getName().getStringRef();
  if (own == "arith.select")
    return op->getOperands().drop_front();
  if (name == "arith.addf" && own == "math.fma")
    return op->getOperands().take_back();
  if (name == "arith.addf" && own == "arith.subf")
    return op->getOperands().take_front();
  return own == name ? op->getOperands() : mlir::ValueRange();
}

/// Whether `op` lies between the accumulator of the reduction that it is in and
/// the next one, with only its like and selects on the way.
static bool isCombiner(mlir::Operation *op) {
  mlir::Operation *parent = op->getParentOp(), *yield = &op->getBlock()->back();
  if (llvm::isa<mlir::scf::ReduceOp>(parent))
    return llvm::all_of(op->getOperands(),
                        llvm::IsaPred<mlir::BlockArgument>) &&
           llvm::equal(op->getResults(), yield->getOperands());
  auto structured = llvm::dyn_cast<mlir::linalg::LinalgOp>(parent);
  if (!structured || structured.getNumReductionLoops() == 0)
    return false;
  StringRef name = op->getName().getStringRef();
  if (name == "math.fma" || name == "arith.subf")
    name = "arith.addf";
  auto reaches = [&](mlir::Value from, mlir::Value goal) {
    llvm::SmallSetVector<mlir::Value, 8> seen;
    seen.insert(from);
    for (size_t i = 0; i < seen.size(); ++i)
      if (mlir::Operation *step = seen[i].getDefiningOp())
        seen.insert_range(getCarriers(step, name));
    return seen.contains(goal);
  };
  return llvm::any_of(
      llvm::zip(structured.getRegionOutputArgs(), yield->getOperands()),
      [&](auto ends) {
        return reaches(std::get<1>(ends), op->getResult(0)) &&
               reaches(op->getResult(0), std::get<0>(ends));
      });
}

KernelFlags KernelFlags::of(mlir::Operation *op) {
  namespace arith = mlir::arith;
  KernelFlags flags;
  if (auto wraps =
          llvm::dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op)) {
    flags.noSignedWrap = wraps.hasNoSignedWrap();
    flags.noUnsignedWrap = wraps.hasNoUnsignedWrap();
    return flags;
  }
  auto fast = llvm::dyn_cast<arith::ArithFastMathInterface>(op);
  if (!fast) {
    flags.exact = op->hasAttr("isExact");
    return flags;
  }
  using Flag = arith::FastMathFlags;
  auto has = [set = fast.getFastMathFlagsAttr()](Flag flag) {
    return set && arith::bitEnumContainsAll(set.getValue(), flag);
  };
  flags.noNaNs = has(Flag::nnan);
  flags.noInfinities = has(Flag::ninf);
  flags.reassociates = has(Flag::reassoc);
  flags.ignoresZeroSign = has(Flag::nsz);
  flags.usesReciprocal = has(Flag::arcp);
  flags.approximates = has(Flag::afn);
  flags.contracts = has(Flag::contract);
  flags.isCombiner = ::isCombiner(op);
  return flags;
}

Scalar ScalarKernel::round(double value, double error, bool inexact) const {
  Scalar result = Scalar::ofFloat(to.round(value));
  if (inexact)
    error += std::ldexp(std::abs(value), 1 - int(to.getPrecision()));
  result.error = std::isfinite(value) ? static_cast<float>(error) : 0;
  return result;
}

/// Whether the operation gives the number that it would with unlimited bits.
static bool fits(const ScalarKernel &kernel, const Operands &in, Scalar result,
                 bool isSigned) {
  auto widen = [&](int64_t bits, const ElementType &type) {
    return isSigned ? __uint128_t(type.wrap(bits))
                    : __uint128_t(type.asUnsigned(bits));
  };
  __uint128_t a = widen(in[0].bits, kernel.from),
              b = widen(in[1].bits, kernel.from);
  __uint128_t whole = kernel.name == "arith.addi"   ? a + b
                      : kernel.name == "arith.subi" ? a - b
                      : kernel.name == "arith.muli" ? a * b
                      : kernel.name == "arith.shli" ? a << (in[1].bits & 63)
                                                    : a;
  return whole == widen(result.bits, kernel.to);
}

static bool keepsPromises(const ScalarKernel &kernel, const Operands &in,
                          Scalar result) {
  const KernelFlags &flags = kernel.flags;
  if ((flags.noSignedWrap && !fits(kernel, in, result, /*isSigned=*/true)) ||
      (flags.noUnsignedWrap && !fits(kernel, in, result, /*isSigned=*/false)))
    return false;
  // An exact division or shift can be undone.
  if (flags.exact)
    return in[0].bits ==
           kernel.to.wrap(kernel.traps ? uint64_t(result.bits) * in[1].bits
                                       : uint64_t(result.bits) << in[1].bits);
  auto isAllowed = [&](Scalar value) {
    return !(flags.noNaNs && std::isnan(value.asFloat())) &&
           !(flags.noInfinities && std::isinf(value.asFloat()));
  };
  // The exponent of `math.fpowi` is an integer.
  size_t numFloats = kernel.name == "math.fpowi" ? 1 : kernel.numOperands;
  return (!kernel.to.isFloat() || isAllowed(result)) &&
         (!kernel.from.isFloat() ||
          llvm::all_of(ArrayRef(in).take_front(numFloats), isAllowed));
}

std::optional<Scalar> ScalarKernel::evaluate(const Operands &in) const {
  std::optional<Scalar> result;
  if (onFloats)
    result = Scalar::ofFloat(
        to.round(onFloats(in[0].asFloat(), in[1].asFloat(), in[2].asFloat())));
  else if (!onIntegers)
    result = onScalars(*this, in);
  else if (std::optional<int64_t> value =
               onIntegers(in[0].bits, in[1].bits, from))
    result = {to.wrap(*value)};
  // No op says what a narrow type gives for a number that it lacks.
  if (onFloats && to.width <= 8 && !to.holds(result->asFloat()))
    return std::nullopt;
  if (result && flags.getPromises() && !keepsPromises(*this, in, *result))
    return std::nullopt;
  return result;
}

Scalar ScalarKernel::applyToNumbers(Worker &worker, const Operands &in) const {
  if (std::optional<Scalar> result = evaluate(in))
    return *result;
  if (traps && !onIntegers(in[0].bits, in[1].bits, from))
    return worker.abort(Verdict::Undefined, strfmt("'{0}' divides {1} by {2}",
                                                   worker.getOp()->getName(),
                                                   in[0].bits, in[1].bits));
  return worker.makePoison("an undefined result");
}

/// Conversions, the narrowest floats and math functions take longer than a
/// step.
static int64_t countExtraSteps(const ScalarKernel &kernel) {
  if (kernel.onFloats && kernel.to.width < 16)
    return 2 * kEmulatedSteps;
  return kernel.onScalars || kernel.rounding == Rounding::Approximate
             ? kEmulatedSteps
             : 0;
}

Scalar ScalarKernel::operator()(Worker &worker, const Operands &in) const {
  PoisonId poison = std::max({in[0].poison, in[1].poison, in[2].poison});
  Domain *domain = worker.machine.options.domain;
  if (poison > kAbstract) {
    // Whatever is divided, a divisor may be zero. One that is poison may be
    // too.
    if (traps && in[1].poison <= kAbstract)
      (*this)(worker, {Scalar(), in[1]});
    else if (traps && !domain)
      worker.abortOnPoison(in[1].poison, "a divisor");
    return {.poison = poison};
  }
  worker.machine.stepsLeft -= countExtraSteps(*this);
  return domain ? domain->apply(worker, *this, in) : applyToNumbers(worker, in);
}

bool ScalarKernel::isPartial() const {
  return flags.getPromises() || (!onFloats && (name.starts_with("arith.fpto") ||
                                               name.starts_with("arith.sh") ||
                                               !name.starts_with("arith.")));
}

void ScalarKernel::applyToRows(Worker &worker, const Rows &in,
                               llvm::MutableArrayRef<Scalar> out,
                               int64_t step) const {
  auto count = int64_t(out.size());
  auto loop = [&](auto onNumbers) {
    // A missing operand is zero. Only the fields that are needed are read.
    static constexpr Scalar kZero;
    Rows rows = in;
    for (Row &row : rows)
      row = row.first ? row : Row{&kZero, 0};
    const Scalar *a = rows[0].first, *b = rows[1].first, *c = rows[2].first;
    Scalar *result = out.data();
    for (int64_t i = 0; i < count; ++i) {
      if (a->poison | b->poison | c->poison)
        *result = (*this)(worker, {*a, *b, *c});
      else
        *result = onNumbers(*a, *b, *c);
      a += rows[0].step;
      b += rows[1].step;
      c += rows[2].step;
      result += step;
    }
  };
  auto onSingles = [&](auto compute) {
    loop([&](const Scalar &a, const Scalar &b, const Scalar &c) {
      return Scalar::ofFloat(
          float(compute(a.asFloat(), b.asFloat(), c.asFloat())));
    });
  };
  auto wrapping = [&](auto compute) {
    loop([&](const Scalar &a, const Scalar &b, const Scalar &) {
      return Scalar{to.wrap(compute(uint64_t(a.bits), uint64_t(b.bits)))};
    });
  };
  worker.machine.stepsLeft -= count;
  bool isPlain = !worker.machine.options.domain && !flags.getPromises();
  if (isPlain && to.width == 32 && algebra == Algebra::FloatAdd)
    return onSingles([](double a, double b, double) { return a + b; });
  if (isPlain && to.width == 32 && algebra == Algebra::FloatMultiply)
    return onSingles([](double a, double b, double) { return a * b; });
  // A double holds the product of two singles exactly.
  if (isPlain && to.width == 32 && algebra == Algebra::FusedMultiplyAdd)
    return onSingles([](double a, double b, double c) { return (a * b) + c; });
  if (isPlain && algebra == Algebra::Add)
    return wrapping(std::plus<>());
  if (isPlain && algebra == Algebra::Multiply)
    return wrapping(std::multiplies<>());
  if (isPlain && onFloats) {
    worker.machine.stepsLeft -= count * countExtraSteps(*this);
    return loop([&](Scalar a, Scalar b, Scalar c) {
      return Scalar::ofFloat(
          to.round(onFloats(a.asFloat(), b.asFloat(), c.asFloat())));
    });
  }
  loop(
      [&](Scalar a, Scalar b, Scalar c) { return (*this)(worker, {a, b, c}); });
}

/// The lazy result of `compute` on the operands `in`, or null if none of those
/// is lazy.
template <typename Fn>
static ViewPtr applyLazily(Worker &w, ArrayRef<Slot> in, const Fn &compute) {
  const Slot *lazy = llvm::find_if(in, [&](Slot slot) {
    return slot.isShaped && w.view(slot)->buffer->lazy;
  });
  if (lazy == in.end())
    return nullptr;
  Shape sizes = w.view(*lazy)->sizes;
  Operands scalars = {};
  std::array<ViewPtr, 3> views;
  for (auto [slot, scalar, view] : llvm::zip(in, scalars, views))
    if (!slot.isShaped)
      scalar = w[slot];
    else if ((view = w.getValue(slot))->sizes != sizes)
      return nullptr;
  return w.define(
      sizes,
      [scalars, views, &compute](Worker &asker, ArrayRef<int64_t> point) {
        Operands cells = scalars;
        Rows rows;
        for (auto [view, cell, row] : llvm::zip_equal(views, cells, rows)) {
          cell = view ? asker.load(*view, point) : cell;
          row = {&cell, 0};
        }
        Scalar result;
        compute(asker, rows, result);
        return result;
      },
      /*isDear=*/true);
}

/// `compute` takes the operands, and sets the cells that it is given.
template <typename Fn>
static void emitOnRows(Decoder &d, mlir::ValueRange operands,
                       mlir::Value result, Fn compute) {
  d.emit([in = d.slots(operands), out = d.slot(result),
          mayBeLazy =
              d.isForSampling() && isa<mlir::TensorType>(result.getType()),
          compute = std::move(compute)](Worker &w) {
    if (mayBeLazy && !w.machine.options.footprint)
      if (ViewPtr lazy = applyLazily(w, in, compute))
        return w.give(out, std::move(lazy));
    Rows rows;
    std::array<ViewPtr, 3> views;
    const View *shaped = nullptr;
    for (auto [slot, row, view] : llvm::zip(in, rows, views)) {
      if (!slot.isShaped) {
        row = {&w[slot], 0};
        continue;
      }
      if (w.machine.options.footprint && w.view(slot)->buffer->lazy)
        return w.give(out, w.makeUnknown(w.view(slot)->sizes));
      view = w.read(slot);
      row = {view->cells().data()};
      if (shaped && shaped->sizes != view->sizes)
        return w.fail(FaultKind::OutOfBounds,
                      strfmt("'{0}' is out of bounds: its operands differ in "
                             "shape",
                             w.getOp()->getName()));
      shaped = view.get();
    }
    if (!shaped) {
      compute(w, rows, w[out]);
      return Flow::Next;
    }
    compute(w, rows, w.renewCells(out, shaped->sizes));
    return Flow::Next;
  });
}

void forall::emitElementwise(
    Decoder &d, mlir::ValueRange operands, mlir::Value result,
    std::function<Scalar(Worker &, const Operands &)> compute) {
  emitOnRows(d, operands, result,
             [compute = std::move(compute)](Worker &w, const Rows &in,
                                            llvm::MutableArrayRef<Scalar> out) {
               for (int64_t i = 0; i < int64_t(out.size()); ++i)
                 out[i] = compute(w, {in[0][i], in[1][i], in[2][i]});
             });
}

void forall::emitElementwise(Decoder &d, mlir::ValueRange operands,
                             mlir::Value result, const ScalarKernel &kernel) {
  emitOnRows(
      d, operands, result,
      [kernel](Worker &w, const Rows &in, llvm::MutableArrayRef<Scalar> out) {
        kernel.applyToRows(w, in, out);
      });
}

static llvm::StringMap<ScalarKernel> &getKernels() {
  static llvm::StringMap<ScalarKernel> kernels;
  return kernels;
}

/// Emits an operation on integers that wraps, with a short cut for numbers.
template <typename Fn>
static void emitOnIntegers(Decoder &d, const ScalarKernel &kernel, Slot lhs,
                           Slot rhs, Slot out) {
  d.emit([kernel, lhs, rhs, out](Worker &w) {
    Scalar a = w[lhs], b = w[rhs];
    w[out] =
        a.poison | b.poison
            ? kernel(w, {a, b})
            : Scalar{kernel.to.wrap(Fn()(uint64_t(a.bits), uint64_t(b.bits)))};
    return Flow::Next;
  });
}

/// The same for f32.
template <typename Fn>
static void emitOnFloats(Decoder &d, const ScalarKernel &kernel, Slot lhs,
                         Slot rhs, Slot out) {
  d.emit([kernel, lhs, rhs, out](Worker &w) {
    Scalar a = w[lhs], b = w[rhs];
    w[out] =
        a.poison | b.poison || kernel.to.width != 32 || w.machine.options.domain
            ? kernel(w, {a, b})
            : Scalar::ofFloat(
                  static_cast<float>(Fn()(a.asFloat(), b.asFloat())));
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

static ScalarKernel fitKernel(ScalarKernel kernel, mlir::Operation *op) {
  kernel.from = Decoder::elementType(op->getOperand(0));
  kernel.to = Decoder::elementType(op->getResult(0));
  if (auto predicate = op->getAttrOfType<mlir::IntegerAttr>("predicate"))
    kernel.predicate = predicate.getInt();
  kernel.numOperands = op->getNumOperands();
  kernel.flags = KernelFlags::of(op);
  return kernel;
}

static bool hasRoundingMode(mlir::Operation *op) {
  return op->getNumOperands() == 1 && op->hasAttr("roundingmode");
}

std::optional<ScalarKernel> forall::findKernel(mlir::Operation *op) {
  auto entry = getKernels().find(op->getName().getStringRef());
  if (entry == getKernels().end() || hasRoundingMode(op) ||
      Semantics::get().foreign.contains(entry->first()) ||
      !ElementType::get(op->getOperand(0).getType()))
    return std::nullopt;
  return fitKernel(entry->second, op);
}

static Algebra findAlgebra(StringRef name) {
  return llvm::StringSwitch<Algebra>(name)
      .Case("arith.addi", Algebra::Add)
      .Case("arith.subi", Algebra::Subtract)
      .Case("arith.muli", Algebra::Multiply)
      .Case("arith.shli", Algebra::ShiftLeft)
      .Case("arith.xori", Algebra::Xor)
      .Cases({"arith.andi", "arith.ori", "arith.maxsi", "arith.minsi",
              "arith.maxui", "arith.minui", "arith.maximumf", "arith.minimumf",
              "arith.maxnumf", "arith.minnumf"},
             Algebra::Idempotent)
      .Case("arith.addf", Algebra::FloatAdd)
      .Case("arith.subf", Algebra::FloatSubtract)
      .Case("arith.mulf", Algebra::FloatMultiply)
      .Case("arith.negf", Algebra::FloatNegate)
      .Case("math.fma", Algebra::FusedMultiplyAdd)
      .Default(Algebra::None);
}

static void decodeElementwise(Decoder &d, mlir::Operation *op,
                              const ScalarKernel &general) {
  if (hasRoundingMode(op))
    return d.emitUnsupported("has no semantics with a rounding mode here");
  ScalarKernel kernel = fitKernel(general, op);
  d.noteFlags(op->getResult(0).getType().isIndex() ? 0
                                                   : kernel.flags.getPromises(),
              kernel.flags.getLiberties());
  Slot out = d.slot(op->getResult(0));
  if (out.isShaped || op->getNumOperands() != 2 || kernel.flags.getPromises())
    return emitElementwise(d, op->getOperands(), op->getResult(0), kernel);
  // These few are nearly all the arithmetic of a run.
  auto *emit =
      llvm::StringSwitch<decltype(&emitBinary)>(op->getName().getStringRef())
          .Case("arith.addi", emitOnIntegers<std::plus<>>)
          .Case("arith.subi", emitOnIntegers<std::minus<>>)
          .Case("arith.muli", emitOnIntegers<std::multiplies<>>)
          .Case("arith.addf", emitOnFloats<std::plus<>>)
          .Case("arith.subf", emitOnFloats<std::minus<>>)
          .Case("arith.mulf", emitOnFloats<std::multiplies<>>)
          .Default(emitBinary);
  emit(d, kernel, d.slot(op->getOperand(0)), d.slot(op->getOperand(1)), out);
}

void forall::addElementwise(Semantics &semantics, StringRef name,
                            ScalarKernel kernel) {
  auto entry = getKernels().insert_or_assign(name, kernel).first;
  if (kernel.name.empty())
    entry->second.name = entry->first();
  entry->second.algebra = findAlgebra(entry->second.name);
  semantics.add(name,
                [kernel = entry->second](Decoder &d, mlir::Operation *op) {
                  decodeElementwise(d, op, kernel);
                });
  // A downstream project may have replaced a kernel whose algebra is built in.
  if (!name.starts_with("arith.") && !name.starts_with("math."))
    semantics.foreign.erase(name);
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
  ScalarKernel kernel = getKernel(name, type);
  kernel.flags.isCombiner = true;
  return kernel;
}

ScalarKernel forall::getPromotion(ElementType from, ElementType to) {
  bool widens = from.width <= to.width;
  ScalarKernel kernel =
      getKernel(from.isFloat() ? (!to.isFloat() ? "arith.fptosi"
                                  : widens      ? "arith.extf"
                                                : "arith.truncf")
                : to.isFloat() ? "arith.sitofp"
                : widens       ? "arith.extsi"
                               : "arith.trunci",
                to);
  kernel.from = from;
  kernel.numOperands = 1;
  return kernel;
}

Scalar forall::getNeutral(StringRef kind, ElementType type) {
  if (kind == "mul" || kind == "add")
    return type.fromInteger(kind == "mul");
  if (type.isFloat())
    return Scalar::ofFloat(kind.ends_with("numf")    ? NAN
                           : kind.starts_with("max") ? -INFINITY
                                                     : INFINITY);
  return {kind == "and" || kind == "minui" ? -1
          : kind == "maxsi"                ? llvm::minIntN(type.width)
          : kind == "minsi"                ? llvm::maxIntN(type.width)
                                           : 0};
}
