find_package(CLI11 REQUIRED)

forall_library(ForallCommands
  SOURCES
    AimFlags.cpp
    BisectCommand.cpp
    CheckCommands.cpp
    Driver.cpp
    Flags.cpp
    FuzzCommands.cpp
    InfoCommands.cpp
    Opt.cpp
    TraceCommand.cpp
    TriageCommands.cpp
  LINK ForallCampaign $<BUILD_INTERFACE:CLI11::CLI11>)
forall_executable(forall-fuzz SOURCES forall-fuzz.cpp LINK ForallCommands)
set_source_files_properties(forall-gpu-worker.cpp PROPERTIES
  COMPILE_DEFINITIONS FORALL_VERSION="${PROJECT_VERSION}")

forall_executable(forall-opt SOURCES forall-opt.cpp LINK ForallCommands)

# It is copied to machines that have a driver and little else.
add_executable(forall-gpu-worker forall-gpu-worker.cpp)
target_link_libraries(forall-gpu-worker PRIVATE ForallDevice CLI11::CLI11)
# It must need no more than glibc 2.34. The static unwinder would need 2.35, and
# a part of libstdc++ that nothing calls 2.36.
target_link_options(forall-gpu-worker PRIVATE -static-libstdc++ LINKER:--gc-sections)

add_custom_target(forall-tools DEPENDS forall-fuzz forall-opt forall-gpu-worker)

# For ci/coverage.sh. The counters live in a mapped file, since the processes
# that run the fusion are killed, not ended.
forall_executable(forall-fuzz-coverage
  SOURCES forall-fuzz.cpp ../compiler/Fusion.cpp ../compiler/FusionLegality.cpp
  LINK ForallCommands)
set_target_properties(forall-fuzz-coverage PROPERTIES
  EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(forall-fuzz-coverage PRIVATE
  -fprofile-instr-generate -fcoverage-mapping -fprofile-continuous)
target_link_options(forall-fuzz-coverage PRIVATE -fprofile-instr-generate)
