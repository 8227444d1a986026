// Tells whether a candidate compiler has broken what a baseline gets right.

#ifndef FORALL_CAMPAIGN_GATE_H
#define FORALL_CAMPAIGN_GATE_H

#include "campaign/Fuzz.h"
#include "campaign/Patch.h"

namespace forall {

/// As a source, it numbers the stored cases first, and then the generated ones.
struct GateOptions : CaseSource {
  /// Its target is the candidate. It may ask for no generated cases.
  CampaignOptions campaign;
  std::shared_ptr<Target> baseline;
  /// They are all run, whatever the budget.
  FileSource stored;
  /// Why each of the other files could not be read.
  std::vector<std::string> unreadable;
  Patch patch;
  /// Whether a fusion that the candidate no longer does fails the gate.
  bool failsOnLost = false;
  /// See `GateResult`.
  bool failsOnUnchanged = false;

  uint64_t size() const override {
    return stored.size() + std::min<uint64_t>(campaign.cases, INT64_MAX / 2);
  }
  SourcedCase get(uint64_t number) const override {
    return number < stored.size()
               ? stored.get(number)
               : FamilySource(campaign.source, campaign.cases)
                     .get(number - stored.size());
  }
};

Expected<ExitCode> runGate(const GateOptions &options);

} // namespace forall

#endif // FORALL_CAMPAIGN_GATE_H
