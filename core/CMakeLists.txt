forall_library(ForallCore SOURCES
  Case.cpp
  ChildProcess.cpp
  Choices.cpp
  Files.cpp
  Tensor.cpp
  Verdict.cpp)
