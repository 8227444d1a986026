forall_library(ForallCampaign
  SOURCES
    Bundle.cpp
    CheckFiles.cpp
    CheckOutput.cpp
    Differ.cpp
    Fuzz.cpp
    FuzzRun.cpp
    Gate.cpp
    Trace.cpp
    TraceFinding.cpp
    TraceJudge.cpp
  LINK ForallReport)
