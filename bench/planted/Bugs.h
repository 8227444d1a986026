// Bugs that are planted in a correct compiler, by an edit of its output.

#ifndef FORALL_BENCH_PLANTED_BUGS_H
#define FORALL_BENCH_PLANTED_BUGS_H

#include "core/Support.h"

#include "mlir/IR/Operation.h"

namespace forall {

struct PlantedBug {
  StringRef name;
  /// Whether a known issue is in the same step, and about the same kind of op.
  bool isBesideKnown;
  /// A word in the schedules that have the bug: part of the name of a step.
  StringRef step;
  /// Makes `op` wrong, crashes or hangs, or gives false if `op` is not suited.
  bool (*edit)(mlir::Operation *op);
};

ArrayRef<PlantedBug> getPlantedBugs();

} // namespace forall

#endif // FORALL_BENCH_PLANTED_BUGS_H
