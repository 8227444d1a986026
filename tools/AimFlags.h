// The flags that aim a search: seeds, and a pipeline.

#ifndef FORALL_TOOLS_AIMFLAGS_H
#define FORALL_TOOLS_AIMFLAGS_H

#include "campaign/Fuzz.h"
#include "campaign/Patch.h"
#include "tools/Commands.h"

namespace forall {

class AimFlags {
public:
  void add(CLI::App &command, const char *pathsHelp);
  void addTestsOf(const Patch &patch);

  /// The cases of the files.
  Expected<FileSource> readFiles(const CampaignOptions &campaign,
                                 bool isQuiet) const;
  /// Gives `options` the pipeline and the seeds. Without `needsSeeds`, files of
  /// which no mutant can be made are no error.
  Error aim(CampaignOptions &options, const FileSource &files,
            bool needsSeeds) const;
  /// Both of those. Seeds take the place of the families unless
  /// `keepsFamilies`.
  Error aimAtSeeds(CampaignOptions &options, bool keepsFamilies) const;

private:
  Error borrow(CampaignOptions &options, Sandbox &sandbox) const;

  std::vector<std::string> paths, borrowed;
  std::string pipeline;
};

} // namespace forall

#endif // FORALL_TOOLS_AIMFLAGS_H
