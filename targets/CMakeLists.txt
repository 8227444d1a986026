forall_library(ForallTargets
  SOURCES
    Diagnostics.cpp
    Linked.cpp
    Logs.cpp
    Schedule.cpp
    Steps.cpp
    Target.cpp
    Toolchain.cpp
    coverage/Blocks.cpp
    coverage/Breakpoints.cpp
    coverage/CodeMap.cpp
    coverage/Coverage.cpp
    external/Builds.cpp
    external/Drift.cpp
    external/Exchange.cpp
    external/External.cpp
    external/IreeLibrary.cpp
    external/Outputs.cpp
    external/Probe.cpp
    external/Stacks.cpp
    external/Tool.cpp
  LINK ForallCore ForallCompiler)

add_library(forall-coverage MODULE coverage/Agent.cpp coverage/Breakpoints.cpp)
set_target_properties(forall-coverage PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_options(forall-coverage PRIVATE -nostdlib++)
add_dependencies(ForallTargets forall-coverage)
