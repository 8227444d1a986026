// The arguments that a program is run on.

#ifndef FORALL_ORACLES_INPUTS_H
#define FORALL_ORACLES_INPUTS_H

#include "oracles/Interpreter.h"

namespace forall {

/// A run of the original program, with the arguments that it took.
struct Reference {
  std::vector<Tensor> arguments;
  /// The arguments, as an ARGS line spells them.
  std::string args;
  Execution execution;
  /// Why the run cannot be compared with: it is undefined or racy, defines no
  /// output, or could not be made.
  std::optional<Outcome> problem;
};

/// Runs `function` on the arguments that `args` describes. Whatever `args`
/// leaves open is searched for, to define as much of the outputs as possible.
Reference runReference(mlir::func::FuncOp function,
                       const std::optional<std::vector<std::string>> &args,
                       const Limits &limits);

} // namespace forall

#endif // FORALL_ORACLES_INPUTS_H
