forall_library(ForallStore
  SOURCES
    CaseRecord.cpp
    Counts.cpp
    FindingFiles.cpp
    FindingStore.cpp
    GateResult.cpp
    KnownIssueFile.cpp
    Merge.cpp
    StoredFiles.cpp
    Summary.cpp
  LINK ForallTriage)
