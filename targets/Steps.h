// A parsed case: a payload, and the steps that the compiler applies to it. A
// step is an op of a transform schedule, or a pass of a pipeline.

#ifndef FORALL_TARGETS_STEPS_H
#define FORALL_TARGETS_STEPS_H

#include "targets/Target.h"

namespace forall {

/// As a number of steps: all of them.
constexpr unsigned kAllSteps = UINT_MAX;

struct StepInfo {
  /// What it does, such as "transform.structured.fuse" or "pass cse".
  std::string name;
  /// Whether it hands later steps references into the payload.
  bool makesHandles = false;
  FORALL_FIELDS(name, makesHandles)
};

class Steps {
public:
  /// The passes of `input`, and if it has none, the schedule in `module`.
  static std::unique_ptr<Steps> create(mlir::OwningOpRef<mlir::ModuleOp> module,
                                       const Case &input);
  /// The same for a compiler that reads the text of `input` itself, and has
  /// made `payload` of it. `parsed` is our own reading, and may be null.
  static std::unique_ptr<Steps>
  createAsWritten(mlir::OwningOpRef<mlir::ModuleOp> payload,
                  mlir::OwningOpRef<mlir::ModuleOp> parsed, const Case &input);
  virtual ~Steps() = default;

  /// The program before any step.
  mlir::ModuleOp getPayload() const { return payload.get(); }

  /// Whether the case has neither a schedule nor a pipeline.
  virtual bool isMissing() const { return false; }
  virtual std::vector<StepInfo> list() const = 0;

  /// What the compiler needs to apply the first `count` steps.
  virtual Compilation takeFirst(unsigned count) const = 0;
  /// The same for the steps before number `step`, but with `getOperandMark` on
  /// the ops that this step would work on, if it names any.
  virtual Compilation takeBefore(unsigned step) const {
    return takeFirst(step);
  }

  /// The op whose attributes are the options of `step`, or null.
  virtual mlir::Operation *getOp(unsigned step) const { return nullptr; }
  /// After how many steps the case asks for the program to be judged too.
  virtual SmallVector<unsigned> getCheckpoints() const { return {}; }
  /// The largest number that the steps mention, such as a tile size.
  virtual int64_t getLargestSize() const { return 0; }

protected:
  mlir::OwningOpRef<mlir::ModuleOp> payload;
};

} // namespace forall

#endif // FORALL_TARGETS_STEPS_H
