// Shows wrong values with the compiler's own tools and runtime alone.

#ifndef FORALL_TRIAGE_RUNSCRIPTS_H
#define FORALL_TRIAGE_RUNSCRIPTS_H

#include "triage/StockTools.h"

namespace forall {

/// Runs the program of `input` under `mlir-runner`, without its steps and with
/// them, and prints a cell that `outcome` has found wrong.
StockRun showWithRunner(Sandbox &sandbox, const Case &input,
                        const Outcome &outcome);

/// Has `iree-run-module` compare the results of `model` with the right ones.
/// The script is written for any device, but is tried only on the CPU.
StockRun showWithRuntime(Sandbox &sandbox, const Case &model);

} // namespace forall

#endif // FORALL_TRIAGE_RUNSCRIPTS_H
