// The only source of randomness in the project.

#ifndef FORALL_CORE_CHOICES_H
#define FORALL_CORE_CHOICES_H

#include "core/Support.h"

#include <optional>
#include <vector>

namespace forall {

/// A stream of decisions. Zero is always the simplest answer, and a stream
/// that has run out answers zero, so shortening or lowering a recorded stream
/// gives a simpler program that is still valid by construction.
///
/// C++ leaves the order of a call's arguments open. Never draw twice in one
/// expression, or a seed would depend on the compiler.
class Choices {
public:
  /// The endless stream of case number `index` under `seed`.
  static Choices fromSeed(uint64_t seed, uint64_t index);
  /// Replays `values`, each taken modulo the number of alternatives.
  static Choices replay(std::vector<uint32_t> values);

  /// Takes a byte for each answer, or two where there are more than 256. Random
  /// bytes give the same mix of programs as seeds do. They must outlive it.
  static Choices fromBytes(ArrayRef<uint8_t> bytes);

  /// A number in [0, count).
  uint32_t below(uint32_t count);
  /// A number in [low, high].
  int64_t between(int64_t low, int64_t high);
  /// True for `percent` of seeds.
  bool chance(unsigned percent);
  /// An index into `weights`, never one whose weight is zero.
  unsigned weighted(ArrayRef<unsigned> weights);
  /// A permutation of [0, size). The simplest is the identity.
  SmallVector<int64_t> permutation(unsigned size);

  template <typename Range>
  auto pick(const Range &items) {
    return *std::next(std::begin(items), below(std::size(items)));
  }
  template <typename T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  /// The answers so far. Replaying them gives the same answers again.
  const std::vector<uint32_t> &getRecord() const { return record; }

private:
  /// A number of which only the remainder by `count` matters.
  uint64_t next(uint64_t count);

  std::optional<uint64_t> state;
  std::optional<ArrayRef<uint8_t>> bytes;
  std::vector<uint32_t> script;
  std::vector<uint32_t> record;
};

} // namespace forall

#endif // FORALL_CORE_CHOICES_H
