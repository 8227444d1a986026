// Results as Markdown.

#ifndef FORALL_REPORT_MARKDOWN_H
#define FORALL_REPORT_MARKDOWN_H

#include "triage/Finding.h"

namespace forall {

/// A code block whose fence nothing in `text` can close.
std::string fenced(StringRef language, StringRef text);

/// Adds `bug-report.md`, ready to paste, to a finding that triage has gathered
/// the evidence for.
void addBugReport(Finding &finding);

} // namespace forall

#endif // FORALL_REPORT_MARKDOWN_H
