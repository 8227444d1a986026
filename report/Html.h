// A campaign as one web page that needs no other file.

#ifndef FORALL_REPORT_HTML_H
#define FORALL_REPORT_HTML_H

#include "store/CoverageFile.h"
#include "store/Summary.h"
#include "triage/Finding.h"

namespace forall {

/// The page for the campaign in `folder`.
Expected<std::string> renderReport(StringRef folder);

std::string
renderReport(Summary summary, std::vector<Finding> findings,
             const std::optional<CoverageRecord> &coverage = std::nullopt);

} // namespace forall

#endif // FORALL_REPORT_HTML_H
