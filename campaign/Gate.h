// Tells whether a candidate compiler has broken what a baseline gets right.

#ifndef FORALL_CAMPAIGN_GATE_H
#define FORALL_CAMPAIGN_GATE_H

#include "campaign/Fuzz.h"

namespace forall {

struct GateOptions {
  /// Its target is the candidate. It may ask for no generated cases.
  CampaignOptions campaign;
  std::shared_ptr<Target> baseline;
  /// Stored cases. They are all run, whatever the budget.
  std::vector<Case> corpus;
  /// Whether a fusion that the candidate no longer does fails the gate.
  bool failsOnLost = false;

  /// Cases are numbered through the corpus, and then through the source.
  Case getCase(int64_t number, std::optional<Generated> &origin) const;
};

Expected<ExitCode> runGate(const GateOptions &options);

} // namespace forall

#endif // FORALL_CAMPAIGN_GATE_H
