// Takes the blamed step of a case out of its schedule or pipeline, so that a
// report is about that step alone.

#ifndef FORALL_TRIAGE_ISOLATE_H
#define FORALL_TRIAGE_ISOLATE_H

#include "check/Sandbox.h"

namespace forall {

/// A case whose payload is what the steps before number `step` make of `input`,
/// and which has only that step. Nothing if the step needs their handles.
std::optional<Case> dropEarlierSteps(Sandbox &sandbox, const Case &input,
                                     unsigned step);

/// If all that the schedule of `input` does is to run one pass: the cases that
/// might do the same from the command line, the plainest first.
std::vector<Case> writeAsPipeline(mlir::MLIRContext &context,
                                  const Case &input);

} // namespace forall

#endif // FORALL_TRIAGE_ISOLATE_H
