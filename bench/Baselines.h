// What forall-fuzz is measured against.

#ifndef FORALL_BENCH_BASELINES_H
#define FORALL_BENCH_BASELINES_H

#include "core/Case.h"

namespace forall {

/// Cases a second for the usual script, which starts an *-opt tool to transform
/// a case, twice more to lower both programs, and mlir-runner for each. No
/// stock tool runs barriers, so the original stands in for the larger, fused
/// program.
Expected<double> measureScript(ArrayRef<Case> cases);

/// Cases a second for parsing, transforming and verifying in one warm context.
double measureCeiling(ArrayRef<Case> cases);

} // namespace forall

#endif // FORALL_BENCH_BASELINES_H
