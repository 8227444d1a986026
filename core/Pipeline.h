// The text of a pass pipeline, seen as a list of passes.

#ifndef FORALL_CORE_PIPELINE_H
#define FORALL_CORE_PIPELINE_H

#include "core/Support.h"

#include <vector>

namespace forall {

/// `pipeline` inside `builtin.module(...)`, which users may leave out.
std::string anchorPipeline(StringRef pipeline);
/// The passes of `pipeline`, without that around them.
std::string unanchorPipeline(StringRef pipeline);

/// One pass. In `func.func(cse, canonicalize{top-down})`, the second has the
/// anchor "func.func", the name "canonicalize" and the options "{top-down}".
struct PipelinePass {
  /// The ops that it is nested in, outermost first.
  std::vector<std::string> anchors;
  std::string name, options;
};

/// Text that is no pipeline gives some list, and is for the compiler to refuse.
std::vector<PipelinePass> splitPipeline(StringRef pipeline);
/// An anchored pipeline, in which neighbours share their anchors.
std::string joinPipeline(ArrayRef<PipelinePass> passes);

} // namespace forall

#endif // FORALL_CORE_PIPELINE_H
