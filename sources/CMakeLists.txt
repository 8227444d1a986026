forall_library(ForallSources
  SOURCES
    CaseFiles.cpp
    CaseSource.cpp
    Parse.cpp
    RunLines.cpp
  LINK ForallGenerators ForallTargets)
