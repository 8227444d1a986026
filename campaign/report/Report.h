// A campaign as one web page that needs no other file.

#ifndef FORALL_CAMPAIGN_REPORT_REPORT_H
#define FORALL_CAMPAIGN_REPORT_REPORT_H

#include "campaign/Summary.h"
#include "campaign/triage/Finding.h"

namespace forall {

/// The page for the campaign in `folder`.
Expected<std::string> renderReport(StringRef folder);

std::string renderReport(Summary summary, std::vector<Finding> findings);

} // namespace forall

#endif // FORALL_CAMPAIGN_REPORT_REPORT_H
