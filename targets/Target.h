// A compiler under test.

#ifndef FORALL_TARGETS_TARGET_H
#define FORALL_TARGETS_TARGET_H

#include "core/Verdict.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/FunctionExtras.h"

namespace forall {

constexpr llvm::StringLiteral kLinkedTarget = "linked";

struct Transformed {
  /// The payload alone. If `stop` is set, it may be null or fail to verify.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  /// Set if the compiler refused or failed.
  std::optional<Outcome> stop;
  /// Set if `module` differs from the input at most in how it is spelled.
  bool isUnchanged = false;
  /// Why nothing may have changed, in the compiler's words if it gave any.
  Outcome refusal;
  std::vector<std::string> warnings;
  /// If set, gives the payload as it comes back with no step applied, provided
  /// that it loses a property on the way.
  llvm::unique_function<mlir::OwningOpRef<mlir::ModuleOp>()> getEcho;
};

class Target {
public:
  virtual ~Target() = default;

  /// Applies the schedule inside `module` as `--transform-interpreter` would,
  /// or else `pipeline`. It may crash or hang, so call it in a child process.
  virtual Transformed apply(mlir::OwningOpRef<mlir::ModuleOp> module,
                            StringRef pipeline) = 0;

  /// Makes `apply` of these modules quick, for a target that is external.
  virtual void prefetch(ArrayRef<mlir::ModuleOp> modules, StringRef pipeline) {}

  /// `module` as the target's own tool writes it. Empty if that is how we do.
  virtual std::string respell(mlir::ModuleOp module) { return ""; }

  /// A digest of the size and time of the compiler's files, libraries included.
  std::string getBuild() const;

  bool isExternal() const { return name != kLinkedTarget; }
  /// Such as "linked MLIR 22.1.8" or "bin/iree-opt, IREE 3.13.0".
  std::string describe() const;

  /// "linked", or the tool's path as the user gave it.
  std::string name;
  /// Such as "22.1.8" or "iree-3.13.0".
  std::string version;
  /// The file that is run, for an external target.
  std::string program;
  /// The flag with which its tool applies a schedule.
  std::string interpreter = "--transform-interpreter";
  /// A case whose text has one of these words needs what the target lacks.
  std::vector<std::string> lacks;

  /// The processor seconds after which an external target hangs.
  double timeout = 10;
  /// Whether freed memory is overwritten, which brings out its use.
  bool poisonFreedMemory = false;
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

/// `pipeline` inside `builtin.module(...)`, which users may leave out.
std::string anchorPipeline(StringRef pipeline);
/// The passes of `pipeline`, without that around them.
std::string unanchorPipeline(StringRef pipeline);

} // namespace forall

#endif // FORALL_TARGETS_TARGET_H
