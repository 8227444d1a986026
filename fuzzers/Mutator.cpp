// libFuzzer's own mutations make a few local changes, and choices that have run
// out give the simplest program. Left to those, inputs stay dull for a long
// time.

#include "fuzzers/Harness.h"
#include "generators/Families.h"

using namespace forall;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

/// Draws all choices anew, or those from some point on, or one of them, or else
/// edits the IR.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t maxSize, unsigned seed) {
  enum Kind : uint8_t { All, Rest, One, Usual, Edit };
  constexpr size_t kMostChoices = 512;
  Choices random = Choices::fromSeed(seed, 0);
  auto kind = size ? Kind(random.weighted({4, 3, 2, 1, 4})) : All;
  bool isMutant = isMutantInput({data, size});
  if (kind == Edit || (isMutant && kind != All))
    if (std::string text = mutateInput({data, size}, seed);
        !text.empty() && text.size() <= maxSize)
      return llvm::copy(text, data) - data;
  if (kind == Edit || isMutant)
    kind = All;
  maxSize = std::max(std::min(maxSize, kMostChoices), isMutant ? 0 : size);
  if (kind == Usual)
    return LLVMFuzzerMutate(data, size, maxSize);
  size_t first = 0;
  if (kind != All)
    first =
        random.below(std::min(size, 1 + decode({data, size}).choices.size()));
  for (size_t i = first; i < (kind == One ? first + 1 : maxSize); ++i)
    data[i] = random.below(256);
  return kind == One ? size : maxSize;
}
// NOLINTEND(readability-identifier-naming)
