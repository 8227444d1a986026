// The lit test that goes with a finding.

#ifndef FORALL_REPORT_LITTEST_H
#define FORALL_REPORT_LITTEST_H

#include "report/Diff.h"
#include "targets/Target.h"

namespace forall {

/// The finding's case as the target's tool reads it, without this tool's
/// comments.
std::string getPlainCase(const Finding &finding, StringRef file = "case.mlir");

/// A test that has been seen to fail with the finding's steps, and to pass
/// without them. Empty if there is none. `wrongLines` are of their output.
std::string writeLitTest(const Finding &finding, const Target &target,
                         ArrayRef<StringRef> wrongLines);

/// The finding's command, with what it takes to show the failure: a flag for
/// ops of no dialect, or a second run that reads the output.
std::string completeCommand(const Finding &finding, const Target &target);

} // namespace forall

#endif // FORALL_REPORT_LITTEST_H
