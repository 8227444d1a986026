// Steers a search by coverage: a case that reaches new code of the compiler is
// kept, and its mutants are tried.

#ifndef FORALL_CAMPAIGN_GUIDE_H
#define FORALL_CAMPAIGN_GUIDE_H

#include "campaign/Fuzz.h"
#include "store/CoverageFile.h"

namespace forall {

class Guide {
public:
  explicit Guide(const CampaignOptions &options) : options(options) {}

  /// Begins to watch the compiler. Runs the seeds, and the corpus that earlier
  /// runs have left in the folder.
  Error start(mlir::MLIRContext &context);

  Draw draw(uint64_t number) const;
  /// Takes the case into the corpus, if it has earned that.
  Error add(const CaseRecord &record);
  /// Notes how much has been reached after `seconds`, and writes
  /// `coverage.json`.
  Error save(double seconds);

  size_t getCorpusSize() const { return corpus.size(); }
  const CoverageRecord &getRecord() const { return record; }

private:
  const CampaignOptions &options;
  std::optional<Coverage> coverage;
  CoverageRecord record;
  std::vector<Case> corpus;
};

} // namespace forall

#endif // FORALL_CAMPAIGN_GUIDE_H
