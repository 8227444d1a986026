#include "triage/KnownIssues.h"

#include "triage/Blame.h"
#include "triage/Confirm.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace forall;

bool KnownIssue::affects(StringRef version) const {
  return llvm::any_of(versions, [&](const std::string &listed) {
    return version == listed || version.starts_with(listed + ".");
  });
}

bool KnownIssue::matches(const Signature &failure) const {
  return llvm::any_of(
      signatures, [&](const Signature &own) { return own.matches(failure); });
}

bool KnownIssue::dependsOnHeap() const {
  return llvm::any_of(signatures, [](const Signature &own) {
    return llvm::is_contained(own.verdicts, Verdict::Crash) &&
           own.verdicts.size() > 1;
  });
}

std::string KnownIssues::getPathOf(const KnownIssue &issue) const {
  if (llvm::sys::path::is_absolute(issue.reproducer))
    return issue.reproducer;
  llvm::SmallString<128> file = llvm::sys::path::parent_path(path);
  llvm::sys::path::append(file, issue.reproducer);
  return file.str().str();
}

const KnownIssue *KnownIssues::find(const Signature &failure) const {
  const KnownIssue *best = nullptr;
  size_t most = 0;
  for (const KnownIssue &issue : issues)
    for (const Signature &signature : issue.signatures)
      if (signature.matches(failure) &&
          (!best || signature.traits.size() > most)) {
        best = &issue;
        most = signature.traits.size();
      }
  return best;
}

Expected<Case> KnownIssues::loadReproducer(const KnownIssue &issue) const {
  return Case::load(getPathOf(issue));
}

std::optional<std::string> KnownIssue::findStaleness(Sandbox &sandbox,
                                                     const Case &input) const {
  Outcome outcome = sandbox.getOptions().target->capabilities.isolatesCases
                        ? sandbox.probe(input)
                        : checkCase(sandbox, input);
  if (!isFailure(outcome.verdict) && dependsOnHeap()) {
    llvm::SaveAndRestore poisoning(sandbox.poisonFreedMemory, true);
    outcome = confirm(sandbox, input, /*numRuns=*/1).outcome;
  }
  if (!isFailure(outcome.verdict))
    return "its reproducer now gets the verdict " +
           getName(outcome.verdict).str();
  Signature signature =
      blame(sandbox, input, outcome,
            [&](const Signature &failure) { return !matches(failure); })
          .back()
          .signature;
  if (matches(signature) || dependsOnHeap())
    return std::nullopt;
  return "its reproducer now fails otherwise: " + signature.describe();
}
