// Outcomes as people and programs read them.

#ifndef FORALL_REPORT_TERMINAL_H
#define FORALL_REPORT_TERMINAL_H

#include "core/Case.h"
#include "targets/Target.h"

namespace forall {

/// Prints the message and notes of `outcome` as a compiler would, quoting the
/// line in whichever of `sources` it points to. The first is the subject.
void printDiagnostics(llvm::raw_ostream &os, const Outcome &outcome,
                      ArrayRef<Case> sources);

/// Such as "pass (ran interp, sim)" or "race at stage sim (ran interp, sim)".
std::string summarize(const Outcome &outcome);

/// The object that `--json` prints for `input`.
llvm::json::Object toResultJSON(const Target &target, const Case &input,
                                const Outcome &outcome);

} // namespace forall

#endif // FORALL_REPORT_TERMINAL_H
