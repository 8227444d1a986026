#include "targets/Target.h"

#include "core/Files.h"
#include "targets/external/Tool.h"

#include "core/Pipeline.h"
#include "llvm/Support/FileSystem.h"

using namespace forall;

std::string forall::describeVersion(StringRef version) {
  bool isIree = version.consume_front("iree-");
  return (isIree ? "IREE " : "MLIR ") + version.str();
}

std::string Target::describe() const {
  return name + (program.empty() ? " " : ", ") + describeVersion(version);
}

Outcome Target::refusePipeline(StringRef pipeline, StringRef reason) const {
  Outcome refusal =
      Outcome::make(Verdict::BadInput, "bad pass pipeline: " + reason);
  // A pass of another tool is no mistake of the user's.
  for (const PipelinePass &pass : splitPipeline(pipeline))
    if (StringRef own = pass.name;
        reason.contains(own) &&
        ((own.starts_with("iree-") && stockTool != "iree-opt") ||
         (own.starts_with("test-") && program.empty())))
      refusal =
          Outcome::lacking(own, {strfmt("{0} lacks the pass '{1}'; name a "
                                        "tool that has it with --target",
                                        describe(), own)});
  refusal.lacksStep = true;
  return std::move(refusal).at(Stage::Input);
}

std::string Target::getBuild() const {
  // The generators are part of what is run, whatever the target.
  std::string stamps;
  for (const std::string &path :
       {llvm::sys::fs::getMainExecutable("", nullptr), program}) {
    // With this variable, the loader lists the libraries and runs nothing.
    std::string files =
        path + " " +
        (path.empty() ? ""
                      : Tool{path, 10, {"LD_TRACE_LOADED_OBJECTS=1"}}
                            .runOnce({"--version"}, "")
                            .output);
    SmallVector<StringRef> words = {path};
    llvm::SplitString(files, words);
    for (StringRef word : words)
      if (llvm::sys::fs::file_status status;
          word.contains('/') && !llvm::sys::fs::status(word, status))
        stamps +=
            strfmt("{0} {1} ", status.getSize(),
                   status.getLastModificationTime().time_since_epoch().count());
  }
  return digest(stamps);
}

Expected<std::shared_ptr<Target>> forall::openTarget(StringRef name) {
  if (name == kLinkedTarget)
    return getLinkedTarget();
  return openExternalTarget(name);
}
