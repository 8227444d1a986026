// Reads the files that users have: lit tests, compiler dumps and bytecode.

#ifndef FORALL_SOURCES_CASEFILES_H
#define FORALL_SOURCES_CASEFILES_H

#include "core/Case.h"

namespace forall {

struct ReadLimits {
  int64_t maxFileSize = kMaxFileSize;
  /// The processor seconds that reading bytecode may take.
  double seconds = 5;
};

/// The text of the file at `path`, or "-". Bytecode is printed as text.
Expected<Case> loadText(StringRef path, const ReadLimits &limits);

/// One case for each section of that file.
Expected<std::vector<Case>> loadCases(StringRef path, const ReadLimits &limits);

} // namespace forall

#endif // FORALL_SOURCES_CASEFILES_H
