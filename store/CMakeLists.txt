forall_library(ForallStore
  SOURCES
    CaseRecord.cpp
    Counts.cpp
    CoverageFile.cpp
    FindingFiles.cpp
    FindingStore.cpp
    GateResult.cpp
    KnownIssueFile.cpp
    Merge.cpp
    StoredFiles.cpp
    Summary.cpp
    TraceFile.cpp
    XfailList.cpp
    YamlFiles.cpp
  LINK ForallTriage)
