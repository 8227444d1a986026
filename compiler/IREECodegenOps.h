#ifndef FORALL_COMPILER_IREECODEGENOPS_H
#define FORALL_COMPILER_IREECODEGENOPS_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/SCF/IR/DeviceMappingInterface.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "compiler/IREECodegenDialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/IREECodegenAttrs.h.inc"

#define GET_OP_CLASSES
#include "compiler/IREECodegenOps.h.inc"

#endif // FORALL_COMPILER_IREECODEGENOPS_H
