// A case while it is edited, and the edits.

#ifndef FORALL_SOURCES_MUTATION_MUTANT_H
#define FORALL_SOURCES_MUTATION_MUTANT_H

#include "core/Case.h"
#include "core/Choices.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace forall::mutation {

/// A `func.func` or `util.func` with one block.
bool isEditable(mlir::Operation *op);

class Mutant {
public:
  /// `function` is the one of `module` that is edited.
  Mutant(mlir::ModuleOp module, mlir::Operation *function, const Case &parent,
         Choices &choices);

  mlir::Block &getBody() const { return function->getRegion(0).front(); }

  /// One of the function's ops that `accepts` takes, or null.
  template <typename OpT = mlir::Operation *>
  OpT pickOp(std::type_identity_t<function_ref<bool(OpT)>> accepts = nullptr) {
    SmallVector<OpT> ops;
    getBody().walk([&](OpT op) {
      if (!accepts || accepts(op))
        ops.push_back(op);
    });
    return ops.empty() ? nullptr : choices.pick(ops);
  }
  mlir::OpOperand *pickUse(function_ref<bool(mlir::OpOperand &)> accepts);
  /// A value that `user` can use and that `accepts` takes, or null.
  mlir::Value pickValue(mlir::Operation *user,
                        function_ref<bool(mlir::Value)> accepts);
  /// A number that is not negative, and is often close to `number`.
  int64_t pickNear(int64_t number);

  /// `entry` is its part of the ARGS line.
  mlir::Value addArgument(mlir::Type type, std::string entry = "_");
  /// Gives the function the type of its arguments and of what it returns.
  void updateSignature();

  mlir::ModuleOp module;
  mlir::Operation *function;
  /// A function of another case, which is parsed when it is asked for. Null if
  /// there is none.
  function_ref<mlir::Operation *()> getDonor;
  /// One entry for each argument of `function`.
  SmallVector<std::string> args;
  std::string pipeline;
  Choices &choices;
  mlir::ImplicitLocOpBuilder builder;
};

/// An edit is false if it finds no place, and has then changed nothing.
using Edit = bool(Mutant &);

// Of types and sizes.
Edit changeSize, makeDynamic, changeElementType, addCast, changeArgument;
// Of loops and slices.
Edit changeNumber, makeBoundDynamic, changeMapping;
// Of structured ops and scalar code.
Edit changeIndexingMap, addResult, readInit, swapOp, useIndex, addGather;
// Of the flow of values between ops.
Edit returnMore, rewire, reorder, repeatOp, addLayer, splice;
// Of what the compiler is told to do.
Edit changeTileSize, changePassOption;

/// Makes each size `from` in the function `to`.
void replaceSize(Mutant &mutant, int64_t from, int64_t to);
/// The static sizes of the function's tensors and buffers, from the largest.
SmallVector<int64_t> listSizes(Mutant &mutant);

} // namespace forall::mutation

#endif // FORALL_SOURCES_MUTATION_MUTANT_H
