// A compiler under test.

#ifndef FORALL_TARGETS_TARGET_H
#define FORALL_TARGETS_TARGET_H

#include "core/Case.h"
#include "core/Pipeline.h"
#include "targets/Toolchain.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/FunctionExtras.h"

namespace forall {

constexpr llvm::StringLiteral kLinkedTarget = "linked";

/// How a compiler is run.
struct CompilerSettings {
  /// The processor seconds after which it hangs, if that is sooner than the
  /// user has said.
  double timeout = INFINITY;
  /// Whether freed memory is overwritten, which brings out its use.
  bool poisonsFreedMemory = false;
  /// Whether it may skip the rest of a batch in which cases hang.
  bool mayGiveUp = false;
  /// Whether it may use the library behind its tool, which is faster.
  bool mayLoadLibrary = false;
  FORALL_FIELDS(timeout, poisonsFreedMemory, mayGiveUp, mayLoadLibrary)
};

struct Transformed {
  Transformed() = default;
  Transformed(Transformed &&) noexcept = default;
  Transformed &operator=(Transformed &&) = delete;
  /// Leaks the module if it is invalid: destroying IR with broken use lists
  /// would crash.
  ~Transformed() {
    if (stop && stop->is<Broke>())
      (void)module.release();
  }

  /// The payload alone. If `stop` is set, it may be null or fail to verify.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  /// Set if the compiler refused or failed.
  std::optional<Outcome> stop;
  /// Set if `module` differs from the input at most in how it is spelled.
  bool isUnchanged = false;
  /// Why nothing may have changed, in the compiler's words if it gave any.
  Outcome refusal;
  std::vector<std::string> warnings;
  /// What an external compiler has printed as its result.
  std::string output;
  /// If set, gives the payload as it comes back with no step applied, provided
  /// that it loses a property on the way.
  llvm::unique_function<mlir::OwningOpRef<mlir::ModuleOp>()> getEcho;
};

/// What a compiler is asked to do.
struct Compilation {
  /// The payload, and unless there is a `pipeline`, the schedule.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::string pipeline;
  /// For a target that `pausesAtCheckpoints`: takes the program at each
  /// checkpoint, and says whether to go on.
  function_ref<bool(Transformed)> onCheckpoint;
  /// See `Case::flags`.
  std::vector<std::string> flags;
  /// For a target that `readsText`: what it gets in place of `module`.
  std::optional<Case> written;
};

/// What sets one kind of target apart from another.
struct Capabilities {
  /// Whether a start costs far more than a case, so that cases are worth giving
  /// to `prefetch` together, and trying one more case alone is dear.
  bool isSlowToStart = false;
  /// Whether each case gets an MLIR context of its own, so that one which does
  /// not crash leaves nothing behind for the next.
  bool isolatesCases = false;
  /// Whether it is the MLIR that also lowers programs for `sim`, and that the
  /// installed `mlir-opt` and `mlir-runner` are built from.
  bool isOwnMlir = false;
  /// See `Compilation::onCheckpoint`.
  bool pausesAtCheckpoints = false;
  /// Whether it has a parser of its own. See `Compilation::written`.
  bool readsText = false;
  /// Whether `CompilerSettings::mayLoadLibrary` makes it quick to start.
  bool hasLibrary = false;
};

class Target {
public:
  virtual ~Target() = default;

  /// Applies the schedule as `--transform-interpreter` would, or else the
  /// pipeline. It may crash or hang, so call it in a child process.
  virtual Transformed apply(Compilation compilation,
                            const CompilerSettings &settings) = 0;

  /// Makes a later `apply` of each of these quick.
  virtual void prefetch(ArrayRef<Compilation> compilations,
                        const CompilerSettings &settings) {}

  /// `module` as the target's own tool prints it under `flags`. Empty if that
  /// is how we do.
  virtual std::string respell(mlir::ModuleOp module,
                              ArrayRef<std::string> flags) {
    return "";
  }

  /// `text`, with the attributes that tune a model as the target spells them.
  virtual std::string respellAttributes(StringRef text) const {
    return text.str();
  }

  /// Whether its tool has the flag `name`, and that is no pass.
  virtual bool hasOption(StringRef name) const { return false; }

  /// Whether it has to be given the named op `op` as a `linalg.generic`.
  virtual bool needsGeneralized(mlir::Operation *op) const { return false; }
  /// Whether it is known not to have the dialect `name`.
  virtual bool lacksDialect(StringRef name) const { return false; }
  /// The outcome for a pipeline that the target does not take, for `reason`.
  Outcome refusePipeline(StringRef pipeline, StringRef reason) const;

  /// A digest of the size and time of the compiler's files, libraries included.
  std::string getBuild() const;

  /// Such as "linked MLIR 22.1.8" or "bin/iree-opt, IREE 3.13.0".
  std::string describe() const;

  /// "linked", or the tool's path as the user gave it.
  std::string name;
  /// Such as "22.1.8" or "iree-3.13.0".
  std::string version;
  /// The file that is run, for an external target.
  std::string program;
  /// That file, and the other tools of its build.
  Toolchain toolchain;
  /// The flag with which its tool applies a schedule.
  std::string interpreter = "--transform-interpreter";
  /// The stock tool that replays a case.
  std::string stockTool = "mlir-opt";
  Capabilities capabilities;
  /// A case whose text has one of these words needs what the target lacks.
  std::vector<std::string> lacks;
};

/// The MLIR that this program is linked with, and its version.
std::shared_ptr<Target> getLinkedTarget();
std::string getLinkedVersion();

/// Probes the `*-opt` tool at `path`, or of that name on PATH.
Expected<std::shared_ptr<Target>> openExternalTarget(StringRef path);

/// The linked target for its name, and otherwise an external one.
Expected<std::shared_ptr<Target>> openTarget(StringRef name);

/// Such as "MLIR 22.1.8" or "IREE 3.13.0".
std::string describeVersion(StringRef version);

} // namespace forall

#endif // FORALL_TARGETS_TARGET_H
