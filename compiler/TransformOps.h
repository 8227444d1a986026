#ifndef FORALL_COMPILER_TRANSFORMOPS_H
#define FORALL_COMPILER_TRANSFORMOPS_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

#define GET_OP_CLASSES
#include "compiler/TransformOps.h.inc"

namespace forall {
void registerTransformOps(mlir::DialectRegistry &registry);
} // namespace forall

#endif // FORALL_COMPILER_TRANSFORMOPS_H
