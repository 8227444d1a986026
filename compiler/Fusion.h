// Fusion of one `scf.forall` into another that reads its result.

#ifndef FORALL_COMPILER_FUSION_H
#define FORALL_COMPILER_FUSION_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace forall {

/// How the workers exchange the producer's result.
enum class FusionForm : uint8_t {
  /// `iree_gpu.shuffle_tensor`. Needs equal, static worker counts.
  Shuffle,
  /// A strided loop, then a barrier region around the read.
  ReadRegion,
  /// A barrier region around a strided loop.
  WriteRegion,
};

std::optional<FusionForm> parseFusionForm(llvm::StringRef name);

struct FusionOptions {
  FusionForm form = FusionForm::WriteRegion;
  /// Where a shuffle allocates. Without one it goes through the producer's own
  /// init. The region forms always use workgroup memory.
  std::optional<mlir::gpu::AddressSpace> addressSpace;
};

/// Marks the strided loop that a producer becomes.
constexpr llvm::StringLiteral kProducerLoopAttr = "unroll_loop";

/// A fusion that is known to be correct.
struct FusionPlan {
  FusionOptions options;
  mlir::scf::ForallOp producer;
  /// The consumer, after its warp loop if it is a lane loop.
  llvm::SmallVector<mlir::scf::ForallOp, 2> workerLoops;
  /// The number of workers, if it is a constant.
  std::optional<int64_t> workerCount;
  /// The reshapes that lead from the producer to the read.
  llvm::SmallVector<mlir::Operation *> reshapes;
  /// The read, in the forms that wrap or replace it.
  mlir::tensor::ExtractSliceOp read;
};

/// Plans the fusion without changing the IR, or gives the reason to decline.
llvm::Expected<FusionPlan> planFusion(mlir::scf::ForallOp producer,
                                      mlir::scf::ForallOp consumer,
                                      const FusionOptions &options);

/// The innermost parallel loop that reads the result of `producer`, if any.
mlir::scf::ForallOp findConsumer(mlir::scf::ForallOp producer);

/// Erases the producer. The consumer stays the same op.
void fuse(mlir::RewriterBase &rewriter, FusionPlan plan);

} // namespace forall

#endif // FORALL_COMPILER_FUSION_H
