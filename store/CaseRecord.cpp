#include "store/CaseRecord.h"

#include "compiler/Faults.h"

using namespace forall;

void CaseRecord::setOutcome(const Outcome &outcome) {
  verdict = outcome.verdict;
  executed.clear();
  for (Executor executor : outcome.executed)
    executed.emplace_back(getName(executor));
  skipped = outcome.skipped;
  if (outcome.isTrouble())
    message = outcome.message.text.empty() ? "?" : outcome.message.text;
  isRestructured =
      outcome.isRestructured || (isFailure(verdict) && executed.empty());
  isProved =
      verdict == Verdict::Pass && outcome.basis.strength == Strength::Proved;
  wasInjected = llvm::any_of(outcome.warnings, [](StringRef warning) {
    return warning.starts_with(kInjectedWarning);
  });
}
