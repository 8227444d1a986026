// Deliberate bugs, applied to correct IR to prove that the oracles see them.

#ifndef FORALL_COMPILER_FAULTS_H
#define FORALL_COMPILER_FAULTS_H

#include "mlir/IR/PatternMatch.h"

namespace forall {

struct Fault {
  llvm::StringLiteral name;
  /// The generator family whose output it damages.
  llvm::StringLiteral family;
  llvm::StringLiteral description;
  /// Damages `op` and returns true, or leaves it alone and returns false.
  bool (*apply)(mlir::RewriterBase &, mlir::Operation *op);
  /// A control: it changes the IR but not the results.
  bool harmless = false;
};

/// The start of the warning that marks a case in which a fault took hold.
constexpr llvm::StringLiteral kInjectedWarning = "injected the fault ";

llvm::ArrayRef<Fault> getFaults();
const Fault *findFault(llvm::StringRef name);

/// Applies `fault` to the first op below `root` that it fits, if any.
bool inject(const Fault &fault, mlir::Operation *root);

} // namespace forall

#endif // FORALL_COMPILER_FAULTS_H
