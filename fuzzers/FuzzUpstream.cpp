// MLIR's fusion and reduction transforms.

#include "fuzzers/Harness.h"

using namespace forall;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return fuzzFamilies(
      {"containing", "tile-fuse", "consumer", "sibling", "reduction"},
      {data, size});
}
