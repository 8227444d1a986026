// Shows wrong values with the compiler's own tools and runtime alone.

#ifndef FORALL_TRIAGE_RUNSCRIPTS_H
#define FORALL_TRIAGE_RUNSCRIPTS_H

#include "targets/external/Tool.h"
#include "triage/StockTools.h"

namespace forall {

/// A shell script, and the files that lie beside it.
struct Script {
  /// Runs it in a folder of its own. The names of the stock tools stand for
  /// those of `target`.
  Transcript run(const Target &target,
                 const std::string &shell = "/bin/sh") const;

  std::string text;
  std::map<std::string, std::string> files;
};

/// Runs the program of `input` under `mlir-runner`, without its steps and with
/// them, and prints a cell that `outcome` has found wrong.
StockRun showWithRunner(Sandbox &sandbox, const Case &input,
                        const Outcome &outcome);

/// Has `iree-run-module` compare the results of `model` with the right ones.
/// A case with passes gets those first. The script is written for any device,
/// but is tried only on the CPU.
StockRun showWithRuntime(Sandbox &sandbox, const Case &model);

} // namespace forall

#endif // FORALL_TRIAGE_RUNSCRIPTS_H
