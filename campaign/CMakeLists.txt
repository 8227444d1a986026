forall_library(ForallCampaign
  SOURCES
    Checker.cpp
    Evaluator.cpp
    Render.cpp
  LINK ForallGenerators ForallOracles ForallTargets)
