// The meaning of tensors that live in workgroup memory.
//
// A workgroup `bufferization.alloc_tensor` is one mutable buffer, and the
// tensors derived from it are views of that buffer. These rules say which ops
// write to it and when a view is read. They define the IR, so the interpreter
// and the lowering both follow them.

#ifndef FORALL_COMPILER_SHAREDTENSORS_H
#define FORALL_COMPILER_SHAREDTENSORS_H

#include "compiler/IREEGPUOps.h"

namespace forall {

/// Whether `space` is workgroup memory. It may be null.
bool isWorkgroupSpace(mlir::Attribute space);

/// Whether the op that has `destination` as an init updates a workgroup tensor
/// in place. It always does for a whole buffer. For a slice it does only if the
/// result is on its way back to the same place; a slice used as scratch space
/// is copied, as bufferization would.
bool writesInPlace(mlir::OpOperand &destination);

/// Whether the tensor of `use` is on its way to being the destination of one of
/// IREE's scatters. When IREE tiles such an op, every tile updates all of the
/// destination and inserts all of it, which has a meaning only in place. So a
/// parallel loop makes such an output one mutable buffer, as a workgroup tensor
/// is.
bool leadsToScatter(mlir::OpOperand &use);

/// Whether `region` yields, as `value`, a slice that it took itself.
bool yieldsOwnSlice(iree_gpu::BarrierRegionOp region, mlir::Value value);

/// A private copy of `tensor`.
mlir::Value buildCopy(mlir::OpBuilder &builder, mlir::Location loc,
                      mlir::Value tensor);

/// Replaces `region` by its body, between the value barriers asked for.
void inlineBarrierRegion(mlir::RewriterBase &rewriter,
                         iree_gpu::BarrierRegionOp region, bool entryBarrier,
                         bool exitBarrier);

} // namespace forall

#endif // FORALL_COMPILER_SHAREDTENSORS_H
