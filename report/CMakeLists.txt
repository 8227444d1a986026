forall_library(ForallReport
  SOURCES
    CaseResults.cpp
    GateReport.cpp
    Html.cpp
    Markdown.cpp
    Progress.cpp
    Terminal.cpp
  LINK ForallStore ForallCampaign)

# The page's template is compiled in, so the tool needs no file beside it.
forall_embed(Page.html kPageTemplate)
