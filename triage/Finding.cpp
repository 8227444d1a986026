#include "triage/Finding.h"

using namespace forall;

bool Finding::matches(const Signature &failure) const {
  return llvm::any_of(
      signatures, [&](const Signature &own) { return own.matches(failure); });
}

Signature Finding::getFailure() const {
  Signature failure = signatures.front();
  // A known issue may ask for a trait that widening has dropped.
  if (exactFailure)
    failure.traits = exactFailure->traits;

  if (llvm::is_contained(failure.verdicts, outcome.verdict))
    failure.verdicts = {outcome.verdict};
  return failure;
}
