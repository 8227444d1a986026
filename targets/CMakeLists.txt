forall_library(ForallTargets
  SOURCES
    Diagnostics.cpp
    Linked.cpp
    Schedule.cpp
    Steps.cpp
    Target.cpp
    Toolchain.cpp
    external/Drift.cpp
    external/Exchange.cpp
    external/External.cpp
    external/IreeLibrary.cpp
    external/Probe.cpp
    external/Tool.cpp
  LINK ForallCore ForallCompiler)
