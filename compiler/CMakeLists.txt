set(LLVM_TARGET_DEFINITIONS IREEGPUOps.td)
mlir_tablegen(IREEGPUDialect.h.inc -gen-dialect-decls -dialect=iree_gpu)
mlir_tablegen(IREEGPUDialect.cpp.inc -gen-dialect-defs -dialect=iree_gpu)
mlir_tablegen(IREEGPUAttrs.h.inc -gen-attrdef-decls -attrdefs-dialect=iree_gpu)
mlir_tablegen(IREEGPUAttrs.cpp.inc -gen-attrdef-defs -attrdefs-dialect=iree_gpu)
mlir_tablegen(IREEGPUOps.h.inc -gen-op-decls)
mlir_tablegen(IREEGPUOps.cpp.inc -gen-op-defs)
set(LLVM_TARGET_DEFINITIONS IREECodegenOps.td)
mlir_tablegen(IREECodegenDialect.h.inc -gen-dialect-decls -dialect=iree_codegen)
mlir_tablegen(IREECodegenDialect.cpp.inc -gen-dialect-defs -dialect=iree_codegen)
mlir_tablegen(IREECodegenAttrs.h.inc -gen-attrdef-decls -attrdefs-dialect=iree_codegen)
mlir_tablegen(IREECodegenAttrs.cpp.inc -gen-attrdef-defs -attrdefs-dialect=iree_codegen)
mlir_tablegen(IREECodegenOps.h.inc -gen-op-decls)
mlir_tablegen(IREECodegenOps.cpp.inc -gen-op-defs)
set(LLVM_TARGET_DEFINITIONS TransformOps.td)
mlir_tablegen(TransformOps.h.inc -gen-op-decls)
mlir_tablegen(TransformOps.cpp.inc -gen-op-defs)
add_custom_target(ForallTableGen DEPENDS ${TABLEGEN_OUTPUT})

# The transform.test.* ops. MLIR builds this archive only with its tests on.
find_library(FORALL_TILING_TEST_OPS MLIRTilingInterfaceTestPasses
  HINTS "${LLVM_LIBRARY_DIR}" REQUIRED)

forall_library(ForallCompiler
  SOURCES
    Faults.cpp
    Fusion.cpp
    FusionLegality.cpp
    IREECodegen.cpp
    IREECodegenOps.cpp
    IREEGPUOps.cpp
    Loops.cpp
    Passes.cpp
    Registration.cpp
    SharedTensors.cpp
    TransformOps.cpp
    WarpDistribution.cpp
    lowering/Distribute.cpp
    lowering/HostWork.cpp
    lowering/KernelMemory.cpp
    lowering/LaunchScope.cpp
    lowering/Lowering.cpp
    lowering/MaterializeShared.cpp
    lowering/Nvvm.cpp
    lowering/PrivateMemory.cpp
    lowering/Views.cpp
  LINK "${FORALL_TILING_TEST_OPS}")
add_dependencies(ForallCompiler ForallTableGen)
