// The unusual properties of the ops that a step works on.
//
// Traits are read off the IR, not taken from the generator, so a user's file
// has them too. Those that survive reduction are what a bug needs.

#ifndef FORALL_TRIAGE_TRAITS_H
#define FORALL_TRIAGE_TRAITS_H

#include "check/CaseRunner.h"

namespace forall {

/// Stands for traits that could not be found. Without any, a signature would
/// match every failure of its step.
constexpr llvm::StringLiteral kUnknownTraits = "unknown";

/// Marks a failure that looks like a known issue, but that the reference
/// compiler does not have. See `Evidence`.
constexpr llvm::StringLiteral kUnlikeReference = "unlike-reference";

/// Every trait that `findTraits` can give, sorted.
ArrayRef<StringRef> getAllTraits();

/// The traits of step number `step` of the case that `runner` has loaded. It
/// applies the steps before that one, so call it in a child process.
std::vector<std::string> findTraits(const CaseRunner &runner, unsigned step);

/// Tells `add` whether each trait of a step that fuses or distributes whole
/// `scf.forall` loops holds somewhere in `payload`.
void findLoopTraits(mlir::Operation *payload,
                    function_ref<void(StringRef, bool)> add);

/// Tells `add` about each trait of `op` under a pass. The name of an op is such
/// a trait too.
void findPassTraits(mlir::Operation *op,
                    function_ref<void(StringRef, bool)> add);

/// Whether `op` is a loop whose bounds plainly leave it nothing to do, if its
/// function gets `arguments`.
bool hasNoIterations(mlir::Operation *op, ArrayRef<Tensor> arguments);

} // namespace forall

#endif // FORALL_TRIAGE_TRAITS_H
