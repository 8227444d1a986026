// As much of IREE's `iree_codegen` dialect as it takes to read its programs.

#ifndef FORALL_COMPILER_IREECODEGEN_H
#define FORALL_COMPILER_IREECODEGEN_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Dialect.h"

namespace forall {

/// The attribute of a function that gives IREE its workgroup size.
constexpr llvm::StringLiteral kTranslationInfo = "translation_info";

/// Marks a `gpu.barrier` that orders accesses to workgroup memory alone, which
/// later releases of MLIR write as `memfence [#gpu.address_space<workgroup>]`.
constexpr llvm::StringLiteral kFencesOnlyWorkgroup = "forall.workgroup_fence";

/// Keeps every attribute as its text, in an `OpaqueAttr`.
class IREECodegenDialect : public mlir::Dialect {
public:
  explicit IREECodegenDialect(mlir::MLIRContext *context);
  static constexpr llvm::StringLiteral getDialectNamespace() {
    return "iree_codegen";
  }
  mlir::Attribute parseAttribute(mlir::DialectAsmParser &parser,
                                 mlir::Type type) const override;
};

/// After IREE has distributed a function, each thread of a workgroup runs all
/// of it. This says so, by putting the body of such a function in a launch.
void wrapKernelsInLaunches(mlir::ModuleOp module);

} // namespace forall

MLIR_DECLARE_EXPLICIT_TYPE_ID(forall::IREECodegenDialect)

#endif // FORALL_COMPILER_IREECODEGEN_H
