add_subdirectory(device)

find_package(Boost REQUIRED CONFIG COMPONENTS context)
find_library(FORALL_Z3 z3 REQUIRED)
find_path(FORALL_Z3_INCLUDE z3++.h PATH_SUFFIXES z3 REQUIRED)

forall_library(ForallOracles
  SOURCES
    AffineFunction.cpp
    ArgumentShapes.cpp
    Arguments.cpp
    Compare.cpp
    Decoder.cpp
    HardValues.cpp
    History.cpp
    Inputs.cpp
    Interpreter.cpp
    Landmarks.cpp
    Memory.cpp
    Ranges.cpp
    Refinement.cpp
    ScalarKernel.cpp
    Sizes.cpp
    Slices.cpp
    Teams.cpp
    Worker.cpp
    dialects/Affine.cpp
    dialects/Arith.cpp
    dialects/Bufferization.cpp
    dialects/ControlFlow.cpp
    dialects/GPU.cpp
    dialects/IREE.cpp
    dialects/Linalg.cpp
    dialects/Math.cpp
    dialects/MemRef.cpp
    dialects/SCF.cpp
    dialects/Structured.cpp
    dialects/Tensor.cpp
    dialects/Vector.cpp
    dialects/VectorMemory.cpp
    kernels/Codegen.cpp
    kernels/Fibers.cpp
    kernels/Host.cpp
    kernels/Plan.cpp
    kernels/Retarget.cpp
    proof/NormalForm.cpp
    proof/Proof.cpp
    proof/Solver.cpp
    proof/Terms.cpp
  LINK ForallCore ForallCompiler ForallDevice "${FORALL_Z3}")
target_include_directories(ForallOracles SYSTEM PRIVATE "${FORALL_Z3_INCLUDE}")
# Its compile definitions would not match the precompiled header.
target_link_libraries(ForallOracles INTERFACE $<LINK_ONLY:Boost::context>)
target_include_directories(ForallOracles SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
