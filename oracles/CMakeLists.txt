add_subdirectory(device)

find_package(Boost REQUIRED CONFIG COMPONENTS context)
find_library(FORALL_Z3 z3 REQUIRED)
find_path(FORALL_Z3_INCLUDE z3++.h PATH_SUFFIXES z3 REQUIRED)

forall_library(ForallOracles
  SOURCES
    AffineFunction.cpp
    ArgumentShapes.cpp
    Arguments.cpp
    Calls.cpp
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
    SizeEquations.cpp
    Sizes.cpp
    Slices.cpp
    Teams.cpp
    Worker.cpp
    dialects/AMDGPU.cpp
    dialects/Affine.cpp
    dialects/Arith.cpp
    dialects/Bufferization.cpp
    dialects/ControlFlow.cpp
    dialects/Foreign.cpp
    dialects/GPU.cpp
    dialects/Lanes.cpp
    dialects/Linalg.cpp
    dialects/Math.cpp
    dialects/MatrixLayouts.cpp
    dialects/MatrixProduct.cpp
    dialects/MemRef.cpp
    dialects/NVGPU.cpp
    dialects/SCF.cpp
    dialects/Softmax.cpp
    dialects/Structured.cpp
    dialects/Tensor.cpp
    dialects/Vector.cpp
    dialects/VectorMemory.cpp
    dialects/Winograd.cpp
    dialects/iree/Attention.cpp
    dialects/iree/Codegen.cpp
    dialects/iree/Flow.cpp
    dialects/iree/GPU.cpp
    dialects/iree/HAL.cpp
    dialects/iree/Im2col.cpp
    dialects/iree/LinalgExt.cpp
    dialects/iree/TensorExt.cpp
    dialects/iree/Util.cpp
    dialects/iree/VectorExt.cpp
    entry/Assumptions.cpp
    entry/DispatchInputs.cpp
    entry/Launch.cpp
    entry/LaunchConfig.cpp
    entry/Model.cpp
    entry/Ports.cpp
    entry/Runnable.cpp
    entry/Scalable.cpp
    kernels/Codegen.cpp
    kernels/Fibers.cpp
    kernels/Host.cpp
    kernels/Plan.cpp
    kernels/Retarget.cpp
    proof/NormalForm.cpp
    proof/Proof.cpp
    proof/Solver.cpp
    proof/Terms.cpp
    sampling/Captures.cpp
    sampling/Lazy.cpp
    sampling/LazyLoops.cpp
    sampling/Patches.cpp
    sampling/Sample.cpp
    sampling/SampleComparison.cpp
  LINK ForallCore ForallCompiler ForallDevice "${FORALL_Z3}")
target_include_directories(ForallOracles SYSTEM PRIVATE "${FORALL_Z3_INCLUDE}")
# Its compile definitions would not match the precompiled header.
target_link_libraries(ForallOracles INTERFACE $<LINK_ONLY:Boost::context>)
target_include_directories(ForallOracles SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
