forall_library(ForallCheck
  SOURCES
    CaseRunner.cpp
    CheckOptions.cpp
    Devices.cpp
    References.cpp
    Sandbox.cpp
    SandboxKernels.cpp
  LINK ForallSources ForallOracles)
