// One finding as a folder: `finding.json`, and the cases beside it.

#ifndef FORALL_STORE_FINDINGFILES_H
#define FORALL_STORE_FINDINGFILES_H

#include "store/StoredFiles.h"
#include "triage/Finding.h"

namespace forall {

/// The contents of `finding.json`.
llvm::json::Value toJSON(const Finding &finding);
Expected<Finding> readFinding(const llvm::json::Value &stored, StringRef path);

/// Reads `finding.json`, and the cases and reports beside it.
Expected<Finding> loadFinding(StringRef folder);

/// Stores `finding` in `folder`, or if that holds another run's, in the first
/// of `folder/again-2`, `again-3` and so on that is free. Gives the folder. A
/// new one is made in `drafts` and then renamed, so it is never there in part.
Expected<std::string> storeFinding(const Finding &finding, StringRef folder,
                                   StringRef drafts);

/// Adds the files that `folder` lacks, and then writes `finding.json`.
Error updateFinding(const Finding &finding, StringRef folder);

/// Makes `folder` hold `finding`. One that is there moves to `folder/earlier`,
/// unless it belongs to a run, which is an error.
Error replaceFinding(const Finding &finding, StringRef folder);

} // namespace forall

#endif // FORALL_STORE_FINDINGFILES_H
