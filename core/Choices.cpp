#include "core/Choices.h"

#include <numeric>

using namespace forall;

/// The output function of SplitMix64. The standard library's distributions
/// differ between implementations, so they cannot define a seed's meaning.
static uint64_t mix(uint64_t z) {
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

Choices Choices::fromSeed(uint64_t seed, uint64_t index) {
  Choices choices;
  choices.state = mix(mix(seed + 1) + index);
  return choices;
}

Choices Choices::replay(std::vector<uint32_t> values) {
  Choices choices;
  choices.script = std::move(values);
  return choices;
}

Choices Choices::fromBytes(ArrayRef<uint8_t> bytes) {
  Choices choices;
  choices.bytes = bytes;
  return choices;
}

uint64_t Choices::next(uint64_t count) {
  if (bytes) {
    uint64_t value = 0, range = 1;
    for (; range < count; range <<= 8)
      value = value << 8 | (bytes->empty() ? 0 : bytes->consume_front());
    return value * count / range;
  }
  if (state)
    return mix(*state += 0x9e3779b97f4a7c15);
  return record.size() < script.size() ? script[record.size()] : 0;
}

uint32_t Choices::below(uint32_t count) {
  return record.emplace_back(next(count) % std::max(count, 1U));
}

int64_t Choices::between(int64_t low, int64_t high) {
  return low + below(std::max<int64_t>(high - low + 1, 1));
}

bool Choices::chance(unsigned percent) {
  return weighted({100 - percent, percent}) == 1;
}

unsigned Choices::weighted(ArrayRef<unsigned> weights) {
  uint64_t drawn = next(llvm::sum_of(weights));
  unsigned index = 0;
  if (state || bytes) {
    drawn %= llvm::sum_of(weights);
    for (; drawn >= weights[index]; ++index)
      drawn -= weights[index];
  } else {
    index = drawn % weights.size();
    while (weights[index] == 0)
      index = (index + 1) % weights.size();
  }
  return record.emplace_back(index);
}

SmallVector<int64_t> Choices::permutation(unsigned size) {
  SmallVector<int64_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  for (unsigned i = 0; i + 1 < size; ++i)
    std::swap(order[i], order[i + below(size - i)]);
  return order;
}
