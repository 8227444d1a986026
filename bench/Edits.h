// Small edits that may make a correct program wrong.

#ifndef FORALL_BENCH_EDITS_H
#define FORALL_BENCH_EDITS_H

#include "core/Support.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <random>

namespace forall {

struct Edit {
  llvm::StringLiteral name;
  /// Changes `op`, or gives false and leaves it as it is.
  bool (*apply)(mlir::Operation *op, std::mt19937_64 &random);
};

ArrayRef<Edit> getEdits();

/// Applies `edit` to one op of `function`, if any is suited. The result may
/// fail to verify.
bool applyEdit(const Edit &edit, mlir::func::FuncOp function,
               std::mt19937_64 &random);

} // namespace forall

#endif // FORALL_BENCH_EDITS_H
