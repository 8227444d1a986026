forall_library(ForallCampaign
  SOURCES
    Bundler.cpp
    Campaign.cpp
    CaseRecord.cpp
    CheckOptions.cpp
    Checker.cpp
    CheckerKernels.cpp
    Devices.cpp
    Evaluator.cpp
    Installation.cpp
    Lane.cpp
    Ledger.cpp
    Merge.cpp
    Progress.cpp
    Render.cpp
    Summary.cpp
    Tally.cpp
    gate/Gate.cpp
    gate/GateResult.cpp
    gate/Referee.cpp
    input/CaseFiles.cpp
    input/Parse.cpp
    input/References.cpp
    report/Report.cpp
    triage/Blame.cpp
    triage/BugReport.cpp
    triage/Finding.cpp
    triage/FindingSet.cpp
    triage/KnownIssues.cpp
    triage/LoopTraits.cpp
    triage/Reducer.cpp
    triage/ShrinkIR.cpp
    triage/ShrinkNumbers.cpp
    triage/Signature.cpp
    triage/StockTools.cpp
    triage/Traits.cpp
    triage/Triage.cpp
  LINK ForallGenerators ForallOracles ForallTargets)

# The report's template is compiled in, so the tool needs no file beside it.
file(READ report/Report.html FORALL_REPORT_TEMPLATE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/Report.html)
file(RELATIVE_PATH FORALL_INSTALLED_CORPUS
  "/${CMAKE_INSTALL_BINDIR}" "/${CMAKE_INSTALL_DATADIR}/forall-fuzz/corpus")
configure_file(Config.h.in Config.h @ONLY)
