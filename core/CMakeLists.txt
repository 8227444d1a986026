add_subdirectory(system)

forall_library(ForallCore SOURCES
    Cache.cpp
    Case.cpp
    ChildProcess.cpp
    Choices.cpp
    Console.cpp
    Files.cpp
    Installation.cpp
    Interrupts.cpp
    Outcome.cpp
    Pipeline.cpp
    RawTensor.cpp
    Temporary.cpp
    Tensor.cpp
  LINK ForallSystem)

file(RELATIVE_PATH FORALL_INSTALLED_CORPUS
  "/${CMAKE_INSTALL_BINDIR}" "/${CMAKE_INSTALL_DATADIR}/forall-fuzz/corpus")
configure_file(Config.h.in Config.h @ONLY)
