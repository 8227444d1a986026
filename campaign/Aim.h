// What a search is aimed at: a pipeline of the user's, or mutants of seeds.

#ifndef FORALL_CAMPAIGN_AIM_H
#define FORALL_CAMPAIGN_AIM_H

#include "campaign/Seeds.h"

namespace forall {

/// Which case of a search to make.
struct Draw {
  uint64_t number = 0;
  /// If set, the case is a mutant of this, with a piece of `donor` perhaps.
  std::optional<Case> parent, donor;
  FORALL_FIELDS(number, parent, donor)
};

/// Without a pipeline and seeds, the cases are those of the families.
class Aim {
public:
  /// Finds the programs of `source` that the pipeline changes. If it changes no
  /// program at all, the error says so.
  Error findPrograms(Sandbox &sandbox, const Source &source);

  /// The same draw gives the same case in every process.
  std::vector<SourcedCase> makeCases(Sandbox &sandbox, const Source &source,
                                     ArrayRef<Draw> draws) const;

  bool isPlain() const { return pipeline.empty() && seeds.cases.empty(); }
  /// All that decides the cases. Empty if it is plain.
  std::string getDigest() const;
  /// Such as "mutants of 12 seeds".
  std::string describe() const;

  /// If set, the steps of every case.
  std::string pipeline;
  Seeds seeds;

private:
  /// The programs of one family, before or after their own steps.
  struct Programs {
    const Family *family;
    bool isTransformed;
  };
  std::vector<Programs> programs;
  /// The share of cases that each entry of `programs` gets.
  std::vector<unsigned> programWeights;
};

} // namespace forall

#endif // FORALL_CAMPAIGN_AIM_H
