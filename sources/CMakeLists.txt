forall_library(ForallSources
  SOURCES
    CaseFiles.cpp
    CaseSource.cpp
    Parse.cpp
  LINK ForallGenerators ForallTargets)
