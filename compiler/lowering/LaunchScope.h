// Values that the host must know before it launches a kernel.

#ifndef FORALL_COMPILER_LOWERING_LAUNCHSCOPE_H
#define FORALL_COMPILER_LOWERING_LAUNCHSCOPE_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"

namespace forall {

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

  template <typename OpT>
  mlir::Value apply(mlir::Value lhs, mlir::Value rhs) {
    return builder.createOrFold<OpT>(lhs, rhs);
  }

private:
  bool isComputable(mlir::Value value) const;
  mlir::Value compute(mlir::Value value);

  mlir::ImplicitLocOpBuilder builder;
  mlir::Operation *kernel;
  mlir::IRMapping computed;
};

} // namespace forall

#endif // FORALL_COMPILER_LOWERING_LAUNCHSCOPE_H
