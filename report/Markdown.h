// The result of a gate, for a CI job and its pull request.

#ifndef FORALL_REPORT_MARKDOWN_H
#define FORALL_REPORT_MARKDOWN_H

#include "store/GateResult.h"

namespace forall {

/// The page for the job's summary.
std::string toMarkdown(const GateResult &gate);

/// The comment for a pull request. Empty unless a regression is confirmed.
std::string toComment(const GateResult &gate);

/// The commands with which GitHub Actions marks a job that is not green.
std::string toAnnotations(const GateResult &gate);

} // namespace forall

#endif // FORALL_REPORT_MARKDOWN_H
