// A case while it is edited, and the edits.

#ifndef FORALL_SOURCES_MUTATION_MUTANT_H
#define FORALL_SOURCES_MUTATION_MUTANT_H

#include "core/Case.h"
#include "core/Choices.h"
#include "sources/Functions.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace forall::mutation {

constexpr llvm::StringLiteral kDispatchRegion = "flow.dispatch.region";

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
  /// Makes `value` one more result of the function.
  void returnToo(mlir::Value value) const;

  mlir::ModuleOp module;
  mlir::Operation *function;
  /// A function of another case, which is parsed when it is asked for. Null if
  /// there is none.
  function_ref<mlir::Operation *()> getDonor;
  /// One entry for each argument of `function`.
  SmallVector<std::string> args;
  std::string pipeline;
  /// Whether it will be run, which shows up an op that an edit has left
  /// ill-formed.
  bool isRun;
  Choices &choices;
  mlir::ImplicitLocOpBuilder builder;
};

/// An edit is false if it finds no place, and has then changed nothing.
using Edit = bool(Mutant &);

// Of types and sizes.
Edit changeSize, makeDynamic, changeElementType, mixElementTypes, addCast,
    changeArgument;
// Of loops and slices.
Edit changeNumber, makeBoundDynamic, changeMapping;
// Of structured ops and scalar code.
Edit changeIndexingMap, addResult, readInit, swapOp, useIndex, addGather;
// Of the flow of values between ops.
Edit returnMore, leaveUnused, rewire, reorder, repeatOp, splice;
// That add ops on tensors.
Edit addLayer, addConsumers, changeLayout;
// Of regions.
Edit crossRegion, addPrologue;
// Of attributes and masks.
Edit changeForeignAttribute, changeMask;
// Of what the compiler is told to do.
Edit changeTileSize, changePassOption, fuseIntoConsumer;

/// Whether `value` is more than a `tensor.empty`.
bool hasContents(mlir::Value value);
/// The operands of `op`, and what its regions capture.
llvm::SetVector<mlir::Value> listUsedValues(mlir::Operation *op);

/// The number `value` as one of `type`.
mlir::Value convert(Mutant &mutant, mlir::Value value, mlir::Type type);
/// The sum has the type of `lhs`.
mlir::Value createSum(Mutant &mutant, mlir::Value lhs, mlir::Value rhs);

} // namespace forall::mutation

#endif // FORALL_SOURCES_MUTATION_MUTANT_H
