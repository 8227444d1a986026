#include "triage/KnownIssues.h"

#include "core/Pipeline.h"
#include "sources/RunLines.h"
#include "triage/Blame.h"
#include "triage/Confirm.h"
#include "triage/Traits.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace forall;

bool KnownIssue::affects(StringRef version) const {
  return llvm::any_of(versions, [&](const std::string &listed) {
    return version == listed || version.starts_with(listed + ".");
  });
}

bool KnownIssue::matches(const Signature &failure) const {
  return llvm::any_of(signatures, [&](Signature own) {
    // That is no trait of the program.
    llvm::erase(own.traits, kUnlikeReference);
    return own.matches(failure);
  });
}

bool KnownIssue::dependsOnHeap() const {
  return llvm::any_of(signatures, [](const Signature &own) {
    return llvm::is_contained(own.verdicts, Verdict::Crash) &&
           own.verdicts.size() > 1;
  });
}

bool KnownIssue::isWrongConversion() const {
  return llvm::any_of(getAllExecutors(), [&](const ExecutorInfo &info) {
    return !signatures.empty() &&
           signatures.front().step ==
               kPassStep.str() + info.conversionPass.str();
  });
}

std::string KnownIssues::getPathOf(const KnownIssue &issue) const {
  if (llvm::sys::path::is_absolute(issue.reproducer))
    return issue.reproducer;
  llvm::SmallString<128> file = llvm::sys::path::parent_path(path);
  llvm::sys::path::append(file, issue.reproducer);
  // The list may be a link to one that has its reproducers beside it.
  if (llvm::SmallString<128> real; !llvm::sys::fs::exists(file) &&
                                   llvm::sys::fs::is_symlink_file(path) &&
                                   !llvm::sys::fs::real_path(path, real))
    return KnownIssues{real.str().str()}.getPathOf(issue);
  return file.str().str();
}

const KnownIssue *KnownIssues::find(const Signature &failure) const {
  auto isUnlike = [](const Signature &own) {
    return llvm::is_contained(own.traits, kUnlikeReference);
  };
  const KnownIssue *best = nullptr;
  size_t most = 0;
  for (const KnownIssue &issue : issues)
    for (const Signature &signature : issue.signatures)
      if (signature.matches(failure) &&
          isUnlike(signature) == isUnlike(failure) &&
          (!best || signature.traits.size() > most)) {
        best = &issue;
        most = signature.traits.size();
      }
  return best;
}

Expected<Case> KnownIssues::loadReproducer(const KnownIssue &issue,
                                           const Target &target) const {
  Expected<Case> input = Case::load(getPathOf(issue));
  // As `check` reads it.
  if (input)
    input->assumesContents = true;
  if (!input || StringRef(input->text).contains("__transform_main"))
    return input;
  Expected<std::vector<RunLine>> runs = findRunLines(*input, target);
  if (!runs)
    return runs.takeError();
  return runs->front().applyTo(*input);
}

std::optional<std::string> KnownIssue::findStaleness(Sandbox &sandbox,
                                                     const Case &input) const {
  if (isWrongConversion())
    return std::nullopt;
  // A fresh child would lose what has been prefetched.
  bool isolates = sandbox.getOptions().target->capabilities.isolatesCases;
  Outcome outcome = isolates ? sandbox.probe(input) : checkCase(sandbox, input);
  if (Settings poisoned{.poisonsFreedMemory = true};
      outcome.isOk() && dependsOnHeap())
    outcome = isolates ? sandbox.probe(input, poisoned)
                       : sandbox.probeAfresh(input, poisoned);
  if (!outcome.isFailureOrSuspect())
    return strfmt("its reproducer now gets the verdict {0}",
                  getName(outcome.getVerdict()));
  // It would take seconds to find the pass of a model.
  if (dependsOnHeap() || input.driver == Driver::Compiler)
    return std::nullopt;
  Signature signature = blame(sandbox, input, outcome, {},
                              [&](const Case &, const Failure &failure) {
                                return !matches(failure.signature);
                              })
                            .back()
                            .signature;
  if (matches(signature))
    return std::nullopt;
  return "its reproducer now fails otherwise: " + signature.describe();
}
