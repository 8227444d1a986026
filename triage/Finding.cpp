#include "triage/Finding.h"

using namespace forall;

bool Finding::matches(const Signature &failure) const {
  return llvm::any_of(
      signatures, [&](const Signature &own) { return own.matches(failure); });
}

Signature Finding::getFailure() const {
  Signature failure = signatures.front();
  if (llvm::is_contained(failure.verdicts, outcome.verdict))
    failure.verdicts = {outcome.verdict};
  return failure;
}
