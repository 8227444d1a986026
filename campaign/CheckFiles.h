// What `check` does: judges the sections of given files, in order.

#ifndef FORALL_CAMPAIGN_CHECKFILES_H
#define FORALL_CAMPAIGN_CHECKFILES_H

#include "report/CaseResults.h"
#include "sources/CaseSource.h"

namespace forall {

void checkFiles(ArrayRef<std::string> files, const FileOptions &reading,
                const CheckOptions &options, CaseResults &results);

} // namespace forall

#endif // FORALL_CAMPAIGN_CHECKFILES_H
