// A finding as a text to file, and as a test to add with the fix.

#ifndef FORALL_REPORT_BUGREPORT_H
#define FORALL_REPORT_BUGREPORT_H

#include "targets/Target.h"
#include "triage/Finding.h"

namespace forall {

/// Adds `bug-report.md` and `test.mlir` to a finding that has a `command`.
void addBugReport(Finding &finding, const Target &target);

} // namespace forall

#endif // FORALL_REPORT_BUGREPORT_H
