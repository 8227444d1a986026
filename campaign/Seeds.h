// Turns a user's tests into cases that can be mutated.

#ifndef FORALL_CAMPAIGN_SEEDS_H
#define FORALL_CAMPAIGN_SEEDS_H

#include "check/Sandbox.h"
#include "sources/CaseSource.h"

namespace forall {

struct Seeds {
  /// The limit that the sandbox of `add` should have. Past it, one mutant would
  /// take as long as hundreds of others.
  static constexpr int64_t kMostSteps = 1'000'000;

  /// Takes each section of `files` that the compiler can read. Gives the
  /// obstacle of the first that it cannot, if there is one.
  std::optional<std::string> add(Sandbox &sandbox, const FileSource &files,
                                 bool hasOwnPipeline);
  /// Takes sections that were made for other passes. They give ops to splice
  /// in, and are seeds for each of `pipelines` that changes them.
  void borrow(Sandbox &sandbox, const FileSource &files,
              ArrayRef<Case> pipelines);

  std::vector<Case> cases, donors;
  /// The share of mutants that each of `cases` gets.
  std::vector<unsigned> weights;
  /// By name, why each file that has no section of valid IR cannot be read.
  std::map<std::string, std::string> unreadable;
};

} // namespace forall

#endif // FORALL_CAMPAIGN_SEEDS_H
