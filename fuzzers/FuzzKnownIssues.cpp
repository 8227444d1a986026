// The list of known issues, and the matching that its entries then go through.

#include "store/KnownIssueFile.h"

using namespace forall;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  auto known = llvm::expectedToOptional(
      parseKnownIssues(normalizeText({data, data + size}), "known.yaml"));
  if (!known)
    return 0;
  for (const KnownIssue &issue : known->issues)
    for (Signature failure : issue.signatures) {
      failure.verdicts.resize(1);
      (void)issue.dependsOnHeap();
      if (!known->find(failure))
        std::abort();
    }
  return 0;
}
