#include "core/system/Verdict.h"

#include <iterator>

const char *forall::getName(Verdict verdict) {
  static constexpr const char *kNames[] = {
      "pass",       "declined",  "crash",       "hang",
      "invalid-ir", "mismatch",  "undefined",   "race",
      "divergence", "bad-input", "unsupported", "error"};
  static_assert(std::size(kNames) == size_t(Verdict::Last) + 1);
  return kNames[size_t(verdict)];
}

const char *forall::getName(Reason reason) {
  static constexpr const char *kNames[] = {
      "error",          "bad-input",
      "unparsable",     "bad-pipeline",
      "unfit-inputs",   "unsupported",
      "missing-pass",   "no-outputs",
      "larger-binding", "too-many-elements",
      "only-compiled",  "may-differ",
      "input",          "pass",
      "hangs",          "output",
      "suspect",        "not-mapped",
      "fill-empty",     "lowering",
      "codegen",        "threads",
      "blocks",         "shared-memory",
      "parameters",     "resources",
      "memory",         "subgroup",
      "features",       "loop-limit",
      "back-end",       "no-baseline",
      "runtime"};
  static_assert(std::size(kNames) == size_t(Reason::Last) + 1);
  return kNames[size_t(reason)];
}
