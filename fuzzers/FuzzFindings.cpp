// A stored finding or summary, and what `report` and `merge` then do with it.

#include "core/Files.h"
#include "report/Html.h"

using namespace forall;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  auto stored =
      llvm::expectedToOptional(parseJson(llvm::toStringRef({data, size})));
  if (!stored)
    return 0;
  if (auto finding = llvm::expectedToOptional(Finding::read(*stored, "f"))) {
    (void)finding->matches(finding->getFailure());
    (void)renderReport({}, {*finding});
    if (llvm::errorToBool(Finding::read(*finding, "f").takeError()))
      std::abort();
  }
  if (auto summary = llvm::expectedToOptional(Summary::read(*stored, "s"))) {
    (void)renderReport(*summary, {});
    summary->add(Summary(*summary));
    summary->print(llvm::nulls());
  }
  return 0;
}
