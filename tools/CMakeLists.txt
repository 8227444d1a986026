find_package(CLI11 REQUIRED)

forall_executable(forall-fuzz
  SOURCES
    CheckCommands.cpp
    Flags.cpp
    FuzzCommands.cpp
    InfoCommands.cpp
    TriageCommands.cpp
    forall-fuzz.cpp
  LINK ForallCampaign CLI11::CLI11)
set_source_files_properties(forall-fuzz.cpp PROPERTIES
  COMPILE_DEFINITIONS FORALL_VERSION="${PROJECT_VERSION}")

forall_executable(forall-opt SOURCES forall-opt.cpp LINK ForallCompiler)

add_custom_target(forall-tools DEPENDS forall-fuzz forall-opt)
