forall_library(ForallSources
  SOURCES
    CaseFiles.cpp
    CaseSource.cpp
    InputFlags.cpp
    Parse.cpp
    RunLines.cpp
    dumps/Dump.cpp
    dumps/Excerpt.cpp
    dumps/Recorder.cpp
    dumps/Scope.cpp
    dumps/Timeline.cpp
  LINK ForallGenerators ForallTargets)
