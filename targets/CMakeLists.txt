forall_library(ForallTargets
  SOURCES
    Diagnostics.cpp
    Linked.cpp
    Schedule.cpp
  LINK ForallCore ForallCompiler)
