// A campaign as one web page that needs no other file.

#ifndef FORALL_CAMPAIGN_REPORT_REPORT_H
#define FORALL_CAMPAIGN_REPORT_REPORT_H

#include "core/Support.h"

namespace forall {

/// The page for the campaign in `folder`.
Expected<std::string> renderReport(StringRef folder);

} // namespace forall

#endif // FORALL_CAMPAIGN_REPORT_REPORT_H
