forall_library(ForallTriage
  SOURCES
    Blame.cpp
    Cause.cpp
    Confirm.cpp
    Evidence.cpp
    Finding.cpp
    Grouping.cpp
    Isolate.cpp
    KnownIssues.cpp
    LoopTraits.cpp
    Reducer.cpp
    Regression.cpp
    Replay.cpp
    RunScripts.cpp
    ShrinkIR.cpp
    ShrinkNumbers.cpp
    ShrinkPipeline.cpp
    Signature.cpp
    Spelling.cpp
    StockTools.cpp
    Tidy.cpp
    Title.cpp
    TraitTable.cpp
    Traits.cpp
    Triage.cpp
    TripCounts.cpp
  LINK ForallCheck)

# Compiled in, so that the names of causes do not depend on an installed file.
forall_embed(../corpus/shared-causes.yaml kSharedCauses)
