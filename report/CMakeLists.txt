forall_library(ForallReport
  SOURCES
    BugReport.cpp
    CaseResults.cpp
    Diff.cpp
    Html.cpp
    JUnit.cpp
    LitTest.cpp
    Markdown.cpp
    Markup.cpp
    Progress.cpp
    RunText.cpp
    SectionResult.cpp
    Symptom.cpp
    Terminal.cpp
    TraceResults.cpp
  LINK ForallStore)

# The page's template is compiled in, so the tool needs no file beside it.
forall_embed(Page.html kPageTemplate)
