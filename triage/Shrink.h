// Ways to make the text of a case smaller. They know nothing of failures.

#ifndef FORALL_TRIAGE_SHRINK_H
#define FORALL_TRIAGE_SHRINK_H

#include "core/Case.h"

#include "mlir/IR/BuiltinOps.h"

namespace forall {

/// Tries a candidate, and says whether it is kept.
using TryText = function_ref<bool(const std::string &)>;

/// Each starts from `text`, goes on from every candidate that is kept, and
/// returns whether any was.

/// Drops ops, results, operands and schedule steps. It adds no dependence
/// between ops and leaves the combiner of a reduction alone, so what a
/// transform requires of its input stays true. Unless the failure
/// `needsValues`, the case may also lose its outputs, its loops and its
/// attributes.
bool shrinkStructure(mlir::MLIRContext &context, std::string text, TryText keep,
                     bool needsValues);

/// Replaces marks by the names of ops, and merges equal constants. The other
/// ways to shrink need those marks, so this comes last.
void tidyCase(mlir::MLIRContext &context, std::string text, TryText keep);

/// `text` after `edit`, without what is unused. Empty if that does not verify.
std::string rewriteCase(mlir::MLIRContext &context, StringRef text,
                        function_ref<void(mlir::ModuleOp)> edit);

/// Lowers sizes, bounds and tiles, singly and in groups that must agree.
bool shrinkNumbers(std::string text, TryText keep);

/// Whether `candidate` keeps the `Conventions` of `text`, or either does not
/// parse.
bool keepsConventions(mlir::MLIRContext &context, StringRef text,
                      StringRef candidate);

/// `text` with 1 in place of a number, for each of its first few numbers.
std::vector<std::string> listWithOnes(StringRef text);

/// Drops passes from the text of a pipeline, and then their options.
bool shrinkPipeline(StringRef pipeline, TryText keep);

/// The size of a case, as its payload's ops and largest dimension.
/// Constants, terminators and the scalar bodies of ops do not count.
struct CaseSize {
  unsigned ops = 0;
  int64_t largestDim = 0;
  /// The different names of those ops, such as "linalg.generic" or "an unused
  /// tensor.empty".
  std::vector<std::string> names;
};
CaseSize measure(mlir::MLIRContext &context, const Case &input);

} // namespace forall

#endif // FORALL_TRIAGE_SHRINK_H
