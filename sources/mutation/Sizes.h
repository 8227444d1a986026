// Which sizes of a function belong together, and changing them as one.

#ifndef FORALL_SOURCES_MUTATION_SIZES_H
#define FORALL_SOURCES_MUTATION_SIZES_H

#include "sources/mutation/Mutant.h"

namespace forall::mutation {

/// One dimension of a value.
struct Dim {
  mlir::Value value;
  unsigned number = 0;

  int64_t getSize() const;
};

/// The sizes of a ranked type, or of the tensor in one of IREE's bindings.
/// Empty for any other type.
SmallVector<int64_t> getShape(mlir::Type type);

/// The static dimensions of the function's values, other than empty ones.
SmallVector<Dim> listStaticDims(Mutant &mutant);

/// Gives `size`, which may be dynamic, to `dims` and to all that has to agree
/// with them. Reshapes pass the change on to products and factors. If that
/// cannot be done, it is false and changes nothing.
bool resize(Mutant &mutant, ArrayRef<Dim> dims, int64_t size);

/// The same for each dimension of the size `from`, and also for the constants
/// and loop bounds of that value.
bool replaceSize(Mutant &mutant, int64_t from, int64_t to);

/// Makes the constants fit the types of their results again.
void retypeConstants(Mutant &mutant);

void forEachValue(Mutant &mutant, function_ref<void(mlir::Value)> visit);

} // namespace forall::mutation

#endif // FORALL_SOURCES_MUTATION_SIZES_H
