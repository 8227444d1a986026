forall_library(ForallSources
  SOURCES
    CaseFiles.cpp
    Parse.cpp
  LINK ForallGenerators ForallTargets)
