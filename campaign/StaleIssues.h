// Finds out which known issues the compiler under test really has.

#ifndef FORALL_CAMPAIGN_STALEISSUES_H
#define FORALL_CAMPAIGN_STALEISSUES_H

#include "campaign/FuzzRun.h"

namespace forall {

/// An entry holds where its reproducer fails, whatever the version. Any other
/// could only hide a new bug, and is dropped from `options`.
void dropStaleIssues(mlir::MLIRContext &context, CampaignOptions &options,
                     FuzzRun &run);

} // namespace forall

#endif // FORALL_CAMPAIGN_STALEISSUES_H
