#include "store/CaseRecord.h"

#include "compiler/Faults.h"

using namespace forall;

CaseRecord CaseRecord::of(int64_t index, const SourcedCase &subject) {
  return {
      .index = index,
      .family = subject.getFamily(),
      .features = subject.origin ? subject.origin->features : subject.features,
      .isDerived = subject.isDerived(),
      .discarded =
          subject.isDerived() && subject.input.text.empty() ? "invalid" : ""};
}

/// Why a derived case with this outcome says nothing about the compiler.
static StringRef findUnfairness(const Outcome &outcome) {
  if (outcome.getVerdict() == Verdict::BadInput)
    return "undefined";
  if (outcome.is(Reason::RejectedInput))
    return "invalid";
  if (outcome.is(Reason::OnlyCompiled))
    return "only-compiled";
  if (outcome.getVerdict() == Verdict::Unsupported &&
      outcome.stage <= Stage::Reference)
    return "unsupported";
  // A transform warns where its user has asked for something unsafe.
  return outcome.isFailure() && !outcome.warnings.empty() ? "warned" : "";
}

void CaseRecord::setOutcome(const Outcome &outcome) {
  numNewBlocks = outcome.numNewBlocks;
  if (isDerived)
    discarded = findUnfairness(outcome);
  verdict = outcome.getVerdict();
  executed.clear();
  for (Executor executor : outcome.executed)
    executed.emplace_back(getName(executor));
  skipped = outcome.nameSkips();
  if (isDerived ? verdict == Verdict::Error : outcome.isTrouble())
    message = outcome.message.text.empty() ? "?" : outcome.message.text;
  isRestructured = outcome.isRestructured || outcome.is<Broke>();
  isProved = verdict == Verdict::Pass &&
             outcome.as<Passed>().strength == Strength::Proved;
  wasInjected = llvm::any_of(outcome.warnings, [](StringRef warning) {
    return warning.starts_with(kInjectedWarning);
  });
}

void CaseRecord::addFailures(ArrayRef<Failure> blamed) {
  for (const Failure &failure : blamed)
    failures.push_back(failure.signature);
  wasMiscompiled = blamed.back().outcome.is<Miscompiled>();
  lacksEvidence = blamed.back().lacksEvidence;
}

void CaseRecord::addRun(Executor executor, const Outcome &outcome) {
  std::string name = getName(executor).str();
  skipped.erase(name);
  if (outcome.skipped.contains(executor))
    skipped[name] = getName(outcome.skipped.at(executor));
  if (llvm::is_contained(outcome.executed, executor))
    executed.push_back(name);
  if (outcome.getVerdict() == Verdict::Error)
    message = outcome.message.text;
}

SourcedCase CaseRecord::recall(Source source) const {
  source.warpSize = deviceWarpSize.value_or(source.warpSize);
  if (!isDerived)
    return FamilySource(source, UINT64_MAX).get(index);
  return {
      .input = input.value_or(Case()), .family = family, .features = features};
}
