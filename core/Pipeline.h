// The text of a pass pipeline, seen as a list of passes.
//
// A pipeline is one command of an *-opt tool, or several with `|` between them.
// A command is what `--pass-pipeline` takes, or a plain list such as
// `cse,affine-loop-tile{tile-size=4}`. A list stands for one flag for each
// pass, and the tool then finds the ops that each pass runs on.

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
  /// The number of its command, and whether that is a plain list.
  unsigned command = 0;
  bool isFlag = false;
};

/// The name of a step that is a pass is this, and then the pass's name.
constexpr llvm::StringLiteral kPassStep = "pass ";

/// Text that is no pipeline gives some list, and is for the compiler to refuse.
std::vector<PipelinePass> splitPipeline(StringRef pipeline);
/// The inverse, in which neighbours share their anchors.
std::string joinPipeline(ArrayRef<PipelinePass> passes);

/// A pass prints some options, such as its registry of targets, in a form that
/// it cannot read.
PipelinePass keepReadableOptions(PipelinePass pass);

/// The pipeline that leaves a program as it is.
constexpr llvm::StringLiteral kNoPasses = "builtin.module()";

SmallVector<StringRef> splitCommands(StringRef pipeline);
bool isPlainList(StringRef command);
/// The flags with which a tool runs one command.
std::vector<std::string> getToolFlags(StringRef command);

/// Whether tests run the pass `name` only to tidy what another has made.
inline bool isCleanUp(StringRef name) {
  return name == "canonicalize" || name == "cse";
}

/// Whether a pass of `pipeline` applies a transform schedule.
bool interpretsSchedule(StringRef pipeline);

} // namespace forall

#endif // FORALL_CORE_PIPELINE_H
