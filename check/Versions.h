// Comparing the versions that one function goes through in a compilation.

#ifndef FORALL_CHECK_VERSIONS_H
#define FORALL_CHECK_VERSIONS_H

#include "check/Sandbox.h"
#include "sources/dumps/Timeline.h"

namespace forall {

struct VersionVerdict {
  Outcome outcome;
  /// The version that it is about.
  size_t version = 0;
  /// Whether `outcome` compares that with the version right before it, and not
  /// with an earlier one.
  bool isOfOnePass = true;
  FORALL_FIELDS(outcome, version, isOfOnePass)
};

/// Compares the last of `versions` with the first. If that fails, it looks for
/// the earliest that does.
VersionVerdict compareVersions(Sandbox &sandbox, ArrayRef<Case> versions);

/// Gives `inputs` to each function among `tracks` that takes them, and to each
/// dispatch what those functions hand to it. Without `inputs`, the functions
/// run on the sizes of the ARGS line `args`. Fails if none takes them.
Error spreadInputs(Sandbox &sandbox, llvm::MutableArrayRef<Track> tracks,
                   const GivenInputs &inputs, StringRef args = "");

} // namespace forall

#endif // FORALL_CHECK_VERSIONS_H
