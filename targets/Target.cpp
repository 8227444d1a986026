#include "targets/Target.h"

#include "targets/external/Builds.h"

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
      Outcome::make(Reason::BadPipeline, "bad pass pipeline: " + reason);
  // A pass of another tool is no mistake of the user's.
  for (const PipelinePass &pass : splitPipeline(pipeline))
    if (StringRef own = pass.name;
        reason.contains(own) &&
        ((own.starts_with("iree-") && stockTool != "iree-opt") ||
         (own.starts_with("test-") && program.empty())))
      refusal = Outcome::make(
          NotJudged{Reason::MissingPass, own.str()},
          strfmt(
              "{0} lacks the pass '{1}'; name a tool that has it with --target",
              describe(), own));
  return std::move(refusal).at(Stage::Input);
}

std::string Target::getBuild() const {
  return digestBuild({program, toolchain.compiler});
}

Expected<std::shared_ptr<Target>> forall::openTarget(StringRef name) {
  if (name == kLinkedTarget)
    return getLinkedTarget();
  return openExternalTarget(name);
}
