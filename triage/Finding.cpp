#include "triage/Finding.h"

using namespace forall;

bool Finding::matches(const Signature &failure) const {
  return llvm::any_of(
      signatures, [&](const Signature &own) { return own.matches(failure); });
}

ExitCode forall::getExitCode(ArrayRef<Finding> findings) {
  ExitCode code = ExitOk;
  for (const Finding &finding : findings)
    code = combine(code, getExitCode(finding.outcome.getVerdict()));
  return code;
}

Signature Finding::getFailure() const {
  Signature failure = signatures.front();
  if (failure.step == "*")
    failure.step = getStepKind(stepName);
  // A known issue may ask for a trait that widening has dropped.
  if (exactFailure)
    failure.traits = exactFailure->traits;

  if (llvm::is_contained(failure.verdicts, outcome.getVerdict()))
    failure.verdicts = {outcome.getVerdict()};
  return failure;
}
