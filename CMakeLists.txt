cmake_minimum_required(VERSION 3.25)

# Clang shares one precompiled header far better than GCC, so prefer it unless
# the user has named a compiler.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(FORALL_CLANGXX clang++-22)
  find_program(FORALL_CLANG clang-22)
  if(FORALL_CLANGXX AND FORALL_CLANG)
    set(CMAKE_CXX_COMPILER "${FORALL_CLANGXX}")
    set(CMAKE_C_COMPILER "${FORALL_CLANG}")
  endif()
endif()

project(forall-fuzz VERSION 0.3.0 LANGUAGES C CXX)

find_package(GTest QUIET)
find_package(rapidcheck QUIET)
if(GTest_FOUND AND rapidcheck_FOUND)
  set(FORALL_CAN_TEST ON)
endif()
option(FORALL_BUILD_TESTS "Build the tests" ${FORALL_CAN_TEST})
option(FORALL_BUILD_FUZZERS "Build the libFuzzer targets, which needs Clang" OFF)
option(FORALL_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)

add_subdirectory(core)
add_subdirectory(compiler)
add_subdirectory(generators)
add_subdirectory(targets)
add_subdirectory(oracles)
add_subdirectory(sources)
add_subdirectory(check)
add_subdirectory(triage)
add_subdirectory(store)
add_subdirectory(report)
add_subdirectory(campaign)
add_subdirectory(tools)
add_subdirectory(bench)
forall_check_layers(ForallSystem ForallDevice ForallCore ForallGenerators ForallTargets
  ForallOracles ForallSources ForallCheck ForallTriage ForallStore ForallReport ForallCampaign)
include(cmake/Install.cmake)
include(cmake/Tarball.cmake)

if(FORALL_BUILD_FUZZERS)
  add_subdirectory(fuzzers)
endif()

if(FORALL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
