// Results as Markdown.

#ifndef FORALL_REPORT_MARKDOWN_H
#define FORALL_REPORT_MARKDOWN_H

#include "store/GateResult.h"

namespace forall {

/// The page for a CI job's summary.
std::string toMarkdown(const GateResult &gate);

/// Adds `bug-report.md`, ready to paste, to a finding that triage has gathered
/// the evidence for.
void addBugReport(Finding &finding);

} // namespace forall

#endif // FORALL_REPORT_MARKDOWN_H
