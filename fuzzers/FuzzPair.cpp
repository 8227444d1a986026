// This project's own fusion and warp distribution.

#include "fuzzers/Harness.h"

using namespace forall;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return fuzzFamilies({"pair", "gpu-reduction"}, {data, size});
}
