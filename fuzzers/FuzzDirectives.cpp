// The encoding and the comment lines of a case.

#include "core/Case.h"

using namespace forall;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Case input{"case.mlir", normalizeText({data, data + size})};
  llvm::consumeError(input.parseDirectives().takeError());
  // Whatever the lines were, taking them out has to leave none.
  input.text = input.withoutDirectives({"ARGS", "EXPECT", "FORMAT"});
  auto rest = llvm::expectedToOptional(input.parseDirectives());
  if (!rest || rest->args || !rest->expect.empty())
    std::abort();
  return 0;
}
