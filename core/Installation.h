// Where the files are that come with the tools.

#ifndef FORALL_CORE_INSTALLATION_H
#define FORALL_CORE_INSTALLATION_H

#include "core/Support.h"

namespace forall {

/// Names the folder of the installed tools, for a program that lives elsewhere.
/// By default it is the folder of the running program.
void setToolsDir(StringRef folder);

/// The path of `forall-opt` or the like.
std::string getOwnTool(StringRef name);

/// The folder of the known issues: the installed one, or else the checkout's,
/// or else the copy in the build folder.
std::string getCorpusDir();

/// Whether that folder is a copy, which an upgrade or a build overwrites.
bool isCorpusACopy();

} // namespace forall

#endif // FORALL_CORE_INSTALLATION_H
