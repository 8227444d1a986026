// Values that the host must know before it launches a kernel.

#ifndef FORALL_COMPILER_LOWERING_LAUNCHSCOPE_H
#define FORALL_COMPILER_LOWERING_LAUNCHSCOPE_H

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"

namespace forall {

/// The dimensions of its source that the result of `view` has, by their sizes.
/// `SubViewOp::getDroppedDims` goes by strides, and crashes where a dimension
/// of size one is stepped.
llvm::SmallVector<int64_t> getKeptDims(mlir::memref::SubViewOp view);

/// Builds index arithmetic on the host, in front of `kernel`.
class LaunchScope {
public:
  explicit LaunchScope(mlir::Operation *kernel)
      : builder(kernel->getLoc(), kernel), kernel(kernel) {}

  mlir::Value constant(int64_t value);

  /// A host value that is at least `size` wherever the kernel computes it, or
  /// null if none is known.
  mlir::Value getUpperBound(mlir::OpFoldResult size);

  /// The same for the product of `sizes`, with negative ones taken as zero.
  mlir::Value getProductBound(llvm::ArrayRef<mlir::OpFoldResult> sizes);

  /// Room for `count` elements, after which the next view is aligned.
  mlir::Value getAlignedBytes(mlir::Value count, mlir::Type element);

  template <typename OpT>
  mlir::Value apply(mlir::Value lhs, mlir::Value rhs) {
    return builder.createOrFold<OpT>(lhs, rhs);
  }

private:
  bool isComputable(mlir::Value value) const;
  mlir::Value compute(mlir::Value value);
  mlir::Value getTermBound(mlir::AffineMap term,
                           llvm::SmallVector<mlir::Value> operands);

  mlir::ImplicitLocOpBuilder builder;
  mlir::Operation *kernel;
  mlir::IRMapping computed;
};

} // namespace forall

#endif // FORALL_COMPILER_LOWERING_LAUNCHSCOPE_H
