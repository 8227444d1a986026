forall_library(ForallStore
  SOURCES
    CaseRecord.cpp
    Counts.cpp
    FindingStore.cpp
    Summary.cpp
  LINK ForallTriage)
