// Joins the folders of several runs.

#ifndef FORALL_CAMPAIGN_MERGE_H
#define FORALL_CAMPAIGN_MERGE_H

#include "core/Verdict.h"

namespace forall {

/// Writes to `out` what one run of all the cases in `folders` would have, and
/// prints its summary. What `out` holds already is merged too. Gives the exit
/// code of such a run, which is 2 also if a shard is missing or unfinished.
Expected<ExitCode> mergeRuns(ArrayRef<std::string> folders, StringRef out,
                             bool asJson);

} // namespace forall

#endif // FORALL_CAMPAIGN_MERGE_H
