// One function of a compilation, with all that it takes to run it or to apply a
// pass to it. The ops here are without dialects; see `parseVerbatim`.

#ifndef FORALL_SOURCES_DUMPS_EXCERPT_H
#define FORALL_SOURCES_DUMPS_EXCERPT_H

#include "core/Support.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/SetVector.h"

namespace forall {

/// The name of the symbol that `op` defines, or nothing.
StringRef getSymbolName(mlir::Operation *op);
/// Whether `op` is a `func.func` or `util.func` with a body.
bool isFunction(mlir::Operation *op);
/// The globals that `op` stores to.
SmallVector<StringRef> listStoredGlobals(mlir::Operation *op);

/// The functions in `root` that are public, or that no other refers to.
SmallVector<mlir::Operation *> listEntries(mlir::Operation *root);

class Excerpt {
public:
  explicit Excerpt(mlir::Operation *function);

  mlir::Operation *getFunction() const { return function; }
  ArrayRef<mlir::Operation *> getParts() const { return parts.getArrayRef(); }
  /// Whether `op` is a part of it, or is in or around one.
  bool touches(mlir::Operation *op) const;
  /// Changes whenever the function does, or what it uses, or its launch.
  uint64_t getFingerprint() const;
  /// A module in generic form.
  std::string print() const;

private:
  mlir::Operation *copyAround(mlir::Operation *container) const;

  mlir::Operation *function;
  llvm::SetVector<mlir::Operation *> parts;
};

} // namespace forall

#endif // FORALL_SOURCES_DUMPS_EXCERPT_H
