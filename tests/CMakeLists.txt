find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

forall_executable(forall-tests
  SOURCES
    Helpers.cpp
    check/SandboxTest.cpp
    core/CaseTest.cpp
    core/ChildProcessTest.cpp
    core/ChoicesTest.cpp
    core/PipelineTest.cpp
    core/WireTest.cpp
    generators/FamiliesTest.cpp
    oracles/IdentitiesTest.cpp
    oracles/JitTest.cpp
    oracles/NumbersTest.cpp
    oracles/TightLoopsTest.cpp
    oracles/TileMapTest.cpp
    oracles/executors/SpirvTest.cpp
    sources/DumpTest.cpp
    sources/ConventionsTest.cpp
    sources/MutationTest.cpp
    targets/LogsTest.cpp
    triage/BlameTest.cpp
    triage/ConfirmTest.cpp
    triage/GroupingTest.cpp
    triage/KnownIssuesTest.cpp
  LINK ForallCampaign GTest::gtest_main GTest::gmock rapidcheck)

find_package(CUDAToolkit QUIET)
add_library(ForallStandInDriver MODULE
  oracles/executors/stand-in/Driver.cpp
  oracles/executors/stand-in/PtxArithmetic.cpp
  oracles/executors/stand-in/PtxMachine.cpp
  oracles/executors/stand-in/PtxParser.cpp)
add_executable(forall-device-tests
  oracles/executors/DriverTest.cpp
  oracles/executors/RunnerTest.cpp
  oracles/executors/VulkanTest.cpp)
target_link_libraries(forall-device-tests PRIVATE
  ForallDevice GTest::gtest_main GTest::gmock)
target_include_directories(forall-device-tests SYSTEM PRIVATE
  ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(forall-device-tests PRIVATE
  FORALL_WORKER="$<TARGET_FILE:forall-gpu-worker>"
  FORALL_STAND_IN="$<TARGET_FILE:ForallStandInDriver>")
add_dependencies(forall-device-tests forall-gpu-worker ForallStandInDriver)

# ci/package.test builds the example as a user would. This is for the linters.
forall_executable(demo-fuzz SOURCES ../examples/downstream/demo-fuzz.cpp LINK ForallCommands)
set_target_properties(demo-fuzz PROPERTIES EXCLUDE_FROM_ALL ON)

include(GoogleTest)
gtest_discover_tests(forall-device-tests DISCOVERY_MODE PRE_TEST)
gtest_discover_tests(forall-tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST)

find_program(FORALL_LIT NAMES lit llvm-lit HINTS "${LLVM_TOOLS_BINARY_DIR}" REQUIRED)
file(GLOB_RECURSE lit_tests RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  CONFIGURE_DEPENDS *.mlir *.test)
list(FILTER lit_tests EXCLUDE REGEX "/Inputs/")
foreach(test ${lit_tests})
  add_test(NAME "${test}" COMMAND "${FORALL_LIT}" -v
    "-Dbuild=${PROJECT_BINARY_DIR}" "-Dllvm=${LLVM_TOOLS_BINARY_DIR}"
    "-Dcxx=${CMAKE_CXX_COMPILER}"
    "${CMAKE_CURRENT_SOURCE_DIR}/${test}")
  set_tests_properties("${test}" PROPERTIES SKIP_REGULAR_EXPRESSION "UNSUPPORTED: ")
endforeach()
