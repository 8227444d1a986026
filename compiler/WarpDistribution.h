// The last step of the GPU reduction schedule: from one busy lane to a warp.

#ifndef FORALL_COMPILER_WARPDISTRIBUTION_H
#define FORALL_COMPILER_WARPDISTRIBUTION_H

#include "mlir/IR/PatternMatch.h"

namespace forall {

/// Turns each guard for lane 0 below `root` into `gpu.warp_execute_on_lane_0`.
/// Fails if there is none.
mlir::LogicalResult convertLaneZeroGuards(mlir::RewriterBase &rewriter,
                                          mlir::Operation *root);

/// Distributes and removes every `gpu.warp_execute_on_lane_0` below `root`.
mlir::LogicalResult distributeOverWarps(mlir::Operation *root);

} // namespace forall

#endif // FORALL_COMPILER_WARPDISTRIBUTION_H
