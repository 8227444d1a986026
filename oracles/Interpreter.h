// The reference interpreter.

#ifndef FORALL_ORACLES_INTERPRETER_H
#define FORALL_ORACLES_INTERPRETER_H

#include "oracles/Program.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace forall {

class Domain;

struct Limits {
  /// Instructions executed, by weight, plus elements allocated or copied, in
  /// one run.
  int64_t steps = 450'000'000;
  /// Elements of one tensor or buffer.
  int64_t elements = 1 << 24;
  /// Iterations of one parallel loop.
  int64_t workers = 1 << 22;
  /// The steps of an original program up to which a proof is attempted.
  int64_t proofSteps = 2'000'000;
};

/// Neither of the values that sums and products start from.
constexpr int64_t kEmptyContents = 3;

struct RunOptions {
  Limits limits;
  /// Also reject operands that are too large where no loop reads them: of a
  /// structured op without iterations, or the source of a pack. Such a program
  /// has no stated meaning, so it cannot serve as a reference.
  bool strictShapes = false;
  /// Gives `kEmptyContents` to each element of `tensor.empty`, and of the
  /// allocations that a compiler may turn it into.
  bool fillsEmpty = false;
  /// Is told of each slice that `op` takes of `whole`, or writes to it.
  std::function<void(mlir::Operation *op, const View &whole, const View &part)>
      onSlice;
  /// Stands for `gpu.launch_func`, which has no semantics without it.
  std::function<Flow(Worker &host, ArrayRef<Slot> operands)> onLaunch;
  /// If set, does all arithmetic, so that scalars can stand for many numbers.
  Domain *domain = nullptr;
};

/// A result of a function, or what a memref argument or a public global holds
/// at the end.
struct Output {
  /// Such as "result 0" or "argument 2".
  std::string name;
  Tensor value;
  /// The last worker to write each cell. Empty if no parallel loop wrote it.
  std::vector<StrandId> writers;
  /// Where it lies in memory. Only set in a run with `onLaunch`.
  ViewPtr place = nullptr;
};

struct Execution {
  /// Why the run stopped early, if it did.
  std::optional<Outcome> fault;
  std::vector<Output> outputs;
  /// How many steps it took, as `Limits` counts them.
  int64_t steps = 0;
  /// Explains the poison and the writers in `outputs`.
  History history;

  /// The output called `name`, or null.
  const Output *findOutput(StringRef name) const;
};

/// Runs one function, whose IR must outlive it and its executions.
class Interpreter {
public:
  explicit Interpreter(mlir::func::FuncOp function);
  ~Interpreter();

  Execution run(ArrayRef<Tensor> arguments, const RunOptions &options) const;

  const Program &getProgram() const { return *program; }

private:
  mlir::func::FuncOp function;
  std::unique_ptr<Program> program;
};

/// Whether `RunOptions::fillsEmpty` applies to `op`.
bool givesFreshMemory(mlir::Operation *op);

/// The names of the ops that have semantics, sorted.
std::vector<std::string> getSupportedOps(mlir::MLIRContext &context);

} // namespace forall

#endif // FORALL_ORACLES_INTERPRETER_H
