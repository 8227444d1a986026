// A campaign as one web page that needs no other file.

#ifndef FORALL_REPORT_HTML_H
#define FORALL_REPORT_HTML_H

#include "store/CoverageFile.h"
#include "store/Summary.h"
#include "store/TraceFile.h"
#include "triage/Finding.h"

namespace forall {

/// What only some runs have.
struct PageExtras {
  std::optional<CoverageRecord> coverage;
  std::vector<TracedPass> passes;
};

/// The page for the campaign in `folder`.
Expected<std::string> renderReport(StringRef folder);

std::string renderReport(Summary summary, std::vector<Finding> findings,
                         const PageExtras &extras = {});

} // namespace forall

#endif // FORALL_REPORT_HTML_H
