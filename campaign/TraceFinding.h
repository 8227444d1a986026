// From a step of a trace that failed to a finding.

#ifndef FORALL_CAMPAIGN_TRACEFINDING_H
#define FORALL_CAMPAIGN_TRACEFINDING_H

#include "check/Sandbox.h"
#include "report/TraceResults.h"
#include "triage/Finding.h"

namespace forall {

/// Applies the pass of a step alone, with the `*-opt` tool that is the target
/// of `options`.
class PassReplay {
public:
  /// Of the compiler's `flags`, the tool gets those that it has. `pipeline` is
  /// the one that was traced, if that is known.
  PassReplay(const CheckOptions &options, ArrayRef<std::string> flags,
             StringRef pipeline);

  /// The case that fails under the tool, and how, if there is one.
  std::optional<std::pair<Case, Outcome>> findFailure(const TraceStep &step);
  /// The reduced finding, if the tool shows a failure.
  std::optional<Finding> makeFinding(const TraceStep &step);

private:
  std::unique_ptr<mlir::MLIRContext> context;
  Sandbox sandbox;
  std::vector<std::string> flags;
  std::vector<PipelinePass> traced;
};

/// A finding of the two programs as the dump has them. `whyNotReplayed` goes
/// into its `stock_detail`.
Finding makeFindingFromDump(const TraceStep &step, const CheckOptions &options,
                            StringRef stockStatus, StringRef whyNotReplayed);

} // namespace forall

#endif // FORALL_CAMPAIGN_TRACEFINDING_H
