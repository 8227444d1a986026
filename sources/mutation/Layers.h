// Writes ops that compute one tensor from another, of any sizes.

#ifndef FORALL_SOURCES_MUTATION_LAYERS_H
#define FORALL_SOURCES_MUTATION_LAYERS_H

#include "sources/mutation/Mutant.h"

#include "mlir/Dialect/Utils/ReshapeOpsUtils.h"

namespace forall::mutation {

/// Whether `value` is a tensor of numbers with contents, which `Layers` takes.
bool isLayerInput(mlir::Value value);

/// New ops go in front of one op. Each function gives the new tensor.
class Layers {
public:
  Layers(Mutant &mutant, mlir::Operation *next);

  /// One op, of any kind.
  mlir::Value addAny(mlir::Value x);
  /// One or two ops, whose result has the type of `x`. The second may start
  /// from a new argument, and so have no producer.
  mlir::Value addRoundTrip(mlir::Value x);

  /// It may take a further tensor, read elements of one, or use its indices.
  mlir::Value addElementwise(mlir::Value x);
  mlir::Value addTranspose(mlir::Value x, ArrayRef<int64_t> order);

private:
  using Sizes = SmallVector<mlir::OpFoldResult>;
  using Groups = SmallVector<mlir::ReassociationIndices>;
  using Body = function_ref<mlir::Value(mlir::ValueRange)>;

  Sizes getSizes(mlir::Value x);
  mlir::Value getZero(mlir::Type type);
  mlir::Value getEmpty(ArrayRef<mlir::OpFoldResult> sizes, mlir::Type element);
  /// A `linalg.generic` that reduces the loops which its last map leaves out.
  mlir::Value addGeneric(mlir::ValueRange inputs, mlir::Value init,
                         ArrayRef<mlir::AffineMap> maps, Body body);
  /// A tensor to combine with `x`, and its indexing map.
  std::pair<mlir::Value, mlir::AffineMap> pickPartner(mlir::Value x);

  mlir::Value addConversion(mlir::Value x, mlir::Type element);
  mlir::Value addBroadcast(mlir::Value x, int64_t dim, int64_t size);
  mlir::Value addReduction(mlir::Value x, int64_t dim);
  /// A slice that drops `dim`.
  mlir::Value addSelection(mlir::Value x, int64_t dim);
  mlir::Value addSlice(mlir::Value x, ArrayRef<mlir::OpFoldResult> sizes,
                       int64_t dim, int64_t offset, int64_t stride);
  mlir::Value addPad(mlir::Value x, int64_t dim);
  mlir::Value addProduct(mlir::Value x);
  mlir::Value addPackAndUnpack(mlir::Value x, int64_t dim);

  /// Factors of `size`, among which may be ones, and several dynamic ones.
  Sizes split(mlir::OpFoldResult size);
  /// Sets `groups` to its reassociation.
  mlir::Value addExpansion(mlir::Value x, Groups &groups);
  mlir::Value expandTo(mlir::Value x, ArrayRef<mlir::OpFoldResult> sizes,
                       const Groups &groups);
  Groups pickGroups(int64_t rank);

  Mutant &m;
  mlir::ImplicitLocOpBuilder &b;
  mlir::Operation *next;
};

/// Another type of numbers of the same kind as `element`, or else that itself.
mlir::Type pickOtherWidth(Mutant &mutant, mlir::Type element);

/// An element of `table`, for the body of a structured op with so many loops.
mlir::Value createLookup(Mutant &mutant, mlir::Value table, unsigned numLoops);

} // namespace forall::mutation

#endif // FORALL_SOURCES_MUTATION_LAYERS_H
