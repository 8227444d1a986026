#include "core/Pipeline.h"
#include "triage/Shrink.h"

using namespace forall;

bool forall::shrinkPipeline(StringRef pipeline, TryText keep) {
  std::vector<PipelinePass> passes = splitPipeline(pipeline);
  bool changed = false;
  auto attempt = [&](std::vector<PipelinePass> smaller) {
    if (smaller.empty() || !keep(joinPipeline(smaller)))
      return;
    passes = std::move(smaller);
    changed = true;
  };
  // Real pipelines have hundreds of passes, so drop long runs first.
  for (size_t length = passes.size() / 2; length > 0; length /= 2)
    for (size_t end = passes.size(); end >= length; end -= length) {
      std::vector<PipelinePass> smaller = passes;
      smaller.erase(smaller.begin() + ptrdiff_t(end - length),
                    smaller.begin() + ptrdiff_t(end));
      attempt(std::move(smaller));
    }
  for (size_t i = 0; i < passes.size(); ++i)
    if (std::vector<PipelinePass> plainer = passes;
        !std::exchange(plainer[i].options, "").empty())
      attempt(std::move(plainer));
  return changed;
}
