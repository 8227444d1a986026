#include "oracles/trials/HardValues.h"

#include <cmath>

using namespace forall;
using llvm::APFloat;

SmallVector<HardValues> forall::listHardValues(size_t count) {
  using enum ValuePattern;
  static constexpr ValuePattern kByWorth[kUsualHardValues] = {
      Dense,    SomeSpecial, Signs,     Wide,         Negative,
      FewSigns, Constants,   Sparse,    NegativeZero, Tied,
      Positive, Extreme,     Zero,      Constants,    Tied,
      Dense,    Extreme,     Constants, AllSpecial,   SomeSpecial};
  static constexpr ValuePattern kFurther[] = {
      Wide, Dense, Wide, Constants, Positive, Extreme, SomeSpecial};
  SmallVector<HardValues> sets;
  for (size_t round = 0; round < count; ++round)
    sets.push_back({round < kUsualHardValues
                        ? kByWorth[round]
                        : kFurther[round % std::size(kFurther)],
                    round});
  std::ranges::sort(sets, {}, [](const HardValues &set) {
    return std::pair(std::max(set.pattern, Constants), set.round);
  });
  return sets;
}

/// The finite neighbour of `value`, or itself, as `direction` is -1, 0 or 1.
static double stepFloat(const ElementType &type, double value, int direction) {
  APFloat number(*type.semantics,
                 llvm::APInt(type.width, type.encode(Scalar::ofFloat(value))));
  if (direction)
    number.next(/*nextDown=*/direction < 0);
  return number.isFinite() && !number.isZero() ? number.convertToDouble() : 0;
}

namespace {
class ValueMaker {
public:
  ValueMaker(const ElementType &type, const Landmarks &landmarks,
             uint64_t drawn)
      : type(type), landmarks(landmarks), drawn(drawn) {}

  Scalar make(ValuePattern pattern);

private:
  uint64_t random() { return std::exchange(drawn, scramble(0, drawn)); }
  int64_t between(int64_t low, int64_t high) {
    return low + int64_t(random() % uint64_t(high - low + 1));
  }
  template <typename List>
  auto pick(const List &list) {
    return list[random() % std::size(list)];
  }
  /// One of `constants`, or zero.
  template <typename Number>
  Number pickConstant(const std::set<Number> &constants) {
    size_t place = random() % (constants.size() + 1);
    return place < constants.size() ? *std::next(constants.begin(), place) : 0;
  }
  double makeFloat(ValuePattern pattern);
  int64_t makeInteger(ValuePattern pattern);

  const ElementType &type;
  const Landmarks &landmarks;
  uint64_t drawn;
};
} // namespace

double ValueMaker::makeFloat(ValuePattern pattern) {
  double sign = random() % 2 ? 1 : -1;
  auto makeDense = [&](int least, int most) {
    double digits = 1 + (double(random() >> 12) * 0x1p-52);
    return sign * std::ldexp(digits, int(between(least, most)));
  };
  switch (pattern) {
  case ValuePattern::Constants: {
    double constant = pickConstant(landmarks.floats);
    return stepFloat(type, constant, int(between(-1, 1)));
  }
  case ValuePattern::Dense:
    return makeDense(-3, 1);
  case ValuePattern::Wide:
    return random() % 2 ? makeDense(0, 7)
                        : makeDense(type.getPrecision() > 11 ? -30 : -12, 0);
  case ValuePattern::Extreme: {
    const APFloat ends[] = {APFloat::getLargest(*type.semantics),
                            APFloat::getSmallest(*type.semantics),
                            APFloat::getSmallestNormalized(*type.semantics),
                            APFloat::getOne(*type.semantics)};
    return sign * pick(ends).convertToDouble();
  }
  case ValuePattern::NegativeZero:
    return -0.0;
  default: {
    const double specials[] = {NAN, INFINITY, -INFINITY, -0.0, 0.0};
    return pattern == ValuePattern::SomeSpecial && random() % 3
               ? sign * double(between(1, 3))
               : pick(specials);
  }
  }
}

int64_t ValueMaker::makeInteger(ValuePattern pattern) {
  const int64_t ends[] = {llvm::minIntN(type.width), llvm::maxIntN(type.width),
                          0};
  auto word = int64_t(random());
  switch (pattern) {
  case ValuePattern::Constants:
    return int64_t(uint64_t(pickConstant(landmarks.integers)) + (word % 2));
  case ValuePattern::Dense:
    return word;
  case ValuePattern::Wide:
    return word >> between(64 - type.width, 63);
  case ValuePattern::Extreme:
    return int64_t(uint64_t(pick(ends)) + (word % 2));
  default:
    return between(-2, 2);
  }
}

Scalar ValueMaker::make(ValuePattern pattern) {
  switch (pattern) {
  case ValuePattern::Signs:
    return type.fromInteger(random() % 2 ? 1 : -1);
  case ValuePattern::FewSigns:
    return make(random() % 8 ? ValuePattern::Zero : ValuePattern::Signs);
  case ValuePattern::Sparse:
    return make(random() % 32 ? ValuePattern::Zero : ValuePattern::Dense);
  case ValuePattern::Negative:
    return type.fromInteger(-between(1, getInputBound(type)));
  case ValuePattern::Positive:
    return type.fromInteger(between(1, getInputBound(type)));
  case ValuePattern::Tied:
    return type.fromInteger(between(-1, 1));
  case ValuePattern::Zero:
    return type.fromInteger(0);
  default:
    return type.isFloat() ? type.fromFloat(makeFloat(pattern))
                          : type.fromInteger(makeInteger(pattern));
  }
}

Scalar forall::makeHardValue(const ElementType &type, ValuePattern pattern,
                             const Landmarks &landmarks, uint64_t drawn) {
  return ValueMaker(type, landmarks, drawn).make(pattern);
}

std::vector<Tensor> HardValues::fill(ArrayRef<Tensor> arguments,
                                     ArrayRef<bool> isData,
                                     const Landmarks &landmarks) const {
  std::vector<Tensor> hard = arguments;
  for (auto [number, tensor, changes] : llvm::enumerate(hard, isData))
    if (changes)
      for (auto [position, cell] : llvm::enumerate(tensor.cells))
        cell = get(tensor.type, number, int64_t(position), landmarks);
  return hard;
}

bool forall::hasSpecialValue(ArrayRef<Tensor> arguments) {
  return llvm::any_of(arguments, [](const Tensor &tensor) {
    return tensor.type.isFloat() && llvm::any_of(tensor.cells, [](Scalar cell) {
             double value = cell.asFloat();
             return !std::isfinite(value) ||
                    (value == 0 && std::signbit(value));
           });
  });
}
