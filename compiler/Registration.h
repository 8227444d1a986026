// What a context needs in order to read and transform cases.

#ifndef FORALL_COMPILER_REGISTRATION_H
#define FORALL_COMPILER_REGISTRATION_H

#include "mlir/IR/MLIRContext.h"

#include <functional>
#include <memory>

namespace forall {

/// Registers all of MLIR's dialects and passes, and this project's.
void registerEverything(mlir::DialectRegistry &registry);

/// Has `registerEverything` also call `add`, for a downstream project's
/// dialects and extensions.
void addDialects(std::function<void(mlir::DialectRegistry &)> add);

/// Registers `fuse-forall` and `lower-forall-to-gpu`.
void registerForallPasses();

/// The dialects whose ops the fusion and the lowering create.
void insertPayloadDialects(mlir::DialectRegistry &registry);
void loadPayloadDialects(mlir::MLIRContext &context);

/// A context without threads, so that its process can fork.
std::unique_ptr<mlir::MLIRContext> createContext();

} // namespace forall

#endif // FORALL_COMPILER_REGISTRATION_H
