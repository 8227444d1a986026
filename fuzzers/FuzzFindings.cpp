// A stored finding or summary, and what `report` and `merge` then do with it.

#include "core/Files.h"
#include "report/Html.h"
#include "report/RunText.h"
#include "store/FindingFiles.h"

using namespace forall;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  auto stored =
      llvm::expectedToOptional(parseJson(llvm::toStringRef({data, size})));
  if (!stored)
    return 0;
  if (auto finding = llvm::expectedToOptional(readFinding(*stored, "f"))) {
    (void)finding->matches(finding->getFailure());
    (void)renderReport({}, {*finding});
    if (llvm::errorToBool(readFinding(toJSON(*finding), "f").takeError()))
      std::abort();
  }
  if (auto summary = llvm::expectedToOptional(Summary::read(*stored, "s"))) {
    (void)renderReport(*summary, {});
    summary->add(Summary(*summary));
    printRun(llvm::nulls(), *summary, {}, "");
  }
  return 0;
}
