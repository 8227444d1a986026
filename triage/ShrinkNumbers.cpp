// Sizes are spread over types, bounds, maps, the schedule and the ARGS line,
// and have to agree. Editing them as text changes all of those at once, and the
// parser and the reference run reject what no longer fits.

#include "triage/Shrink.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <set>

using namespace forall;

namespace {
struct Number {
  size_t position, length;
  int64_t value;
  /// Part of a shape, where it can hardly change alone.
  bool isInShape;
};
using Numbers = std::vector<Number>;
using Rewrite = std::function<int64_t(const Number &)>;
} // namespace

/// The whole numbers above 1 that may be sizes.
static Numbers findNumbers(StringRef text) {
  // These are followed by the numbers of dimensions, not by sizes.
  static const llvm::Regex namesDimensions(
      "(dimensions?|_pos|_perm|permutation|interchange|reduction_dims|linalg\\."
      "index|"
      "_shape %[^ "
      "]*|dim|array<i32:|reassociation|ordinal|binding|alignment|constants|"
      "group_size|promote_operands|_basis)[][ "
      "=(,0-9]*$");
  Numbers numbers;
  size_t lastEnd = StringRef::npos;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!llvm::isDigit(text[i]))
      continue;
    StringRef digits = text.substr(i).take_while(llvm::isDigit);
    char before = i ? text[i - 1] : ' ';
    StringRef after = text.substr(i + digits.size());
    bool continuesShape =
        before == 'x' && (lastEnd == i - 1 || text[i - 2] == '?');
    bool isWord = !continuesShape && (llvm::isAlnum(before) ||
                                      StringRef("_%#.:^@").contains(before));
    // An exponent, or the bits of a float.
    isWord |= text.take_front(i).ends_with_insensitive("e+") ||
              text.take_front(i).ends_with_insensitive("e-") ||
              text.take_front(i).ends_with(" 0x");
    int64_t value = 0;
    if (!isWord && !after.starts_with(".") &&
        llvm::to_integer(digits, value, 10)) {
      lastEnd = i + digits.size();
      if (value > 1 && !namesDimensions.match(text.take_front(i).take_back(40)))
        numbers.push_back({i, digits.size(), value,
                           continuesShape || after.starts_with("x")});
    }
    i += digits.size() - 1;
  }
  return numbers;
}

static std::string apply(StringRef text, const Numbers &numbers,
                         const Rewrite &rewrite) {
  std::string result;
  size_t end = 0;
  for (const Number &number : numbers) {
    result += text.slice(end, number.position);
    result += std::to_string(rewrite(number));
    end = number.position + number.length;
  }
  return result + text.substr(end).str();
}

/// What to try in place of `value`, boldest first. With sizes of 1, an ordinary
/// program would look like a corner case.
static SmallVector<int64_t> getSmaller(int64_t value) {
  SmallVector<int64_t> smaller;
  for (int64_t candidate :
       {int64_t(2), int64_t(3), int64_t(4), value / 2, value - 1})
    if (candidate > 1 && candidate < value &&
        (smaller.empty() || candidate > smaller.back()))
      smaller.push_back(candidate);
  return smaller;
}

static std::vector<Rewrite> listRewrites(const Numbers &numbers) {
  std::set<int64_t, std::greater<>> values;
  for (const Number &number : numbers)
    values.insert(number.value);
  std::vector<Rewrite> rewrites;
  for (int64_t value : values) {
    // One size, wherever it stands; then with its neighbours, as a pad or a
    // window makes them; then with its multiples, as tiling makes them.
    for (int64_t to : getSmaller(value))
      rewrites.emplace_back(
          [=](const Number &n) { return n.value == value ? to : n.value; });
    constexpr int64_t kNeighbourhood = 8;
    for (int64_t to : getSmaller(value))
      rewrites.emplace_back([=](const Number &n) {
        return n.value >= value && n.value <= value + kNeighbourhood
                   ? n.value - value + to
                   : n.value;
      });
    for (int64_t to : getSmaller(value))
      rewrites.emplace_back([=](const Number &n) {
        return n.value % value == 0 ? n.value / value * to : n.value;
      });
    // A size and just one of its factors.
    for (int64_t factor : values)
      if (factor < value && value % factor == 0)
        for (int64_t to : getSmaller(factor))
          rewrites.emplace_back([=](const Number &n) {
            return n.value == value || n.value == factor ? n.value / factor * to
                                                         : n.value;
          });
  }
  for (const Number &single : numbers)
    if (!single.isInShape)
      for (int64_t to : getSmaller(single.value))
        rewrites.emplace_back([=](const Number &n) {
          return n.position == single.position ? to : n.value;
        });
  return rewrites;
}

bool forall::shrinkNumbers(std::string text, TryText keep) {
  for (bool changed = false;; changed = true) {
    Numbers numbers = findNumbers(text);
    if (llvm::none_of(listRewrites(numbers), [&](const Rewrite &rewrite) {
          std::string candidate = ::apply(text, numbers, rewrite);
          if (!keep(candidate))
            return false;
          text = std::move(candidate);
          return true;
        }))
      return changed;
  }
}

std::vector<std::string> forall::listWithOnes(StringRef text) {
  constexpr size_t kMostTexts = 12;
  Numbers numbers = findNumbers(text);
  std::vector<std::string> texts;
  for (const Number &single : numbers)
    if (!single.isInShape && texts.size() < kMostTexts)
      texts.push_back(::apply(text, numbers, [&](const Number &n) {
        return n.position == single.position ? 1 : n.value;
      }));
  return texts;
}
