// The end of a run, as people read it.

#ifndef FORALL_REPORT_RUNTEXT_H
#define FORALL_REPORT_RUNTEXT_H

#include "store/CoverageFile.h"
#include "store/GateResult.h"

namespace forall {

/// The counts of a fuzzing run, and its findings in the folder `out`.
void printRun(llvm::raw_ostream &os, const Summary &run,
              ArrayRef<Finding> findings, StringRef out);

void printGate(llvm::raw_ostream &os, const GateResult &gate, StringRef out);

void printCoverage(llvm::raw_ostream &os, const CoverageRecord &record);

} // namespace forall

#endif // FORALL_REPORT_RUNTEXT_H
