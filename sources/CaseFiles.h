// Reads the files that users have: lit tests, compiler dumps and bytecode.

#ifndef FORALL_SOURCES_CASEFILES_H
#define FORALL_SOURCES_CASEFILES_H

#include "check/CheckOptions.h"

namespace forall {

/// The text of the file at `path`, or "-". Bytecode is printed as text.
Expected<Case> loadText(StringRef path, const CheckOptions &options);

/// One case for each section of that file.
Expected<std::vector<Case>> loadCases(StringRef path,
                                      const CheckOptions &options);

/// The passes on the first RUN line of `file` that has any, as a pipeline.
/// Empty if there are none, or if the file is meant for a schedule.
std::string findRunPipeline(const Case &file);

} // namespace forall

#endif // FORALL_SOURCES_CASEFILES_H
