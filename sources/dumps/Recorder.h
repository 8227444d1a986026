// Runs a compiler so that it writes a dump, and makes any dump readable.

#ifndef FORALL_SOURCES_DUMPS_RECORDER_H
#define FORALL_SOURCES_DUMPS_RECORDER_H

#include "core/Case.h"
#include "sources/dumps/Dump.h"
#include "targets/external/Tool.h"

namespace forall {

/// The programs of one build of a compiler.
struct Toolchain {
  /// `iree-compile`, and the `*-opt` tool. Either may be empty.
  std::string compiler, opt;

  /// Takes either of them, and looks for the other beside it.
  static Expected<Toolchain> find(StringRef name);
};

struct Recording {
  Dump dump;
  /// Set unless the compiler succeeded: `crash`, `hang`, or else `declined`
  /// with its first error.
  std::optional<Outcome> failure;

  /// Finds out from the log how the compilation behind `dump` ended.
  static Recording of(Dump dump);
};

struct RecorderOptions {
  Toolchain tools;
  /// If set, the `*-opt` tool applies it. Otherwise the compiler runs.
  std::string pipeline;
  std::vector<std::string> flags;
  /// The processor seconds after which it hangs.
  double timeout = 0;
  int64_t maxBytes = 0;
};

Expected<Recording> record(const Case &program, const RecorderOptions &options);

/// Has the `*-opt` tool print in generic form each snapshot that is not.
/// Without one, it looks for a tool that suits the dump.
Error makeGeneric(llvm::MutableArrayRef<Snapshot> snapshots, Toolchain &tools);

} // namespace forall

#endif // FORALL_SOURCES_DUMPS_RECORDER_H
