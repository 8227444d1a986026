add_subdirectory(system)

forall_library(ForallCore SOURCES
  Case.cpp
  ChildProcess.cpp
  Choices.cpp
  Files.cpp
  Pool.cpp
  Tensor.cpp
  Verdict.cpp
  LINK ForallSystem)
