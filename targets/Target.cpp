#include "targets/Target.h"

using namespace forall;

std::string forall::describeVersion(StringRef version) {
  bool isIree = version.consume_front("iree-");
  return (isIree ? "IREE " : "MLIR ") + version.str();
}

std::string Target::describe() const {
  return name + (isExternal() ? ", " : " ") + describeVersion(version);
}

std::string forall::anchorPipeline(StringRef pipeline) {
  pipeline = pipeline.trim();
  return pipeline.starts_with("builtin.module(") && pipeline.ends_with(")")
             ? pipeline.str()
             : "builtin.module(" + pipeline.str() + ")";
}

Expected<std::shared_ptr<Target>> forall::openTarget(StringRef name) {
  if (name == kLinkedTarget)
    return getLinkedTarget();
  return openExternalTarget(name);
}
