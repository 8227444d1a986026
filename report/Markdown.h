// Results as Markdown.

#ifndef FORALL_REPORT_MARKDOWN_H
#define FORALL_REPORT_MARKDOWN_H

#include "store/GateResult.h"

namespace forall {

/// The page for a CI job's summary.
std::string toMarkdown(const GateResult &gate);

} // namespace forall

#endif // FORALL_REPORT_MARKDOWN_H
