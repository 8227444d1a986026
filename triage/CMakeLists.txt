forall_library(ForallTriage
  SOURCES
    Blame.cpp
    Finding.cpp
    KnownIssues.cpp
    LoopTraits.cpp
    Reducer.cpp
    ShrinkIR.cpp
    ShrinkNumbers.cpp
    Signature.cpp
    StockTools.cpp
    Traits.cpp
    Triage.cpp
  LINK ForallCheck ForallCampaign)
