forall_library(ForallCampaign
  SOURCES
    Bundle.cpp
    CheckFiles.cpp
    CheckOutput.cpp
    Differ.cpp
    Fuzz.cpp
    FuzzRun.cpp
    Gate.cpp
  LINK ForallReport)
