// Access to ops of dialects that are not linked in, such as most of IREE's.
// Such an op is known by its name, and comes in generic form.

#ifndef FORALL_ORACLES_DIALECTS_FOREIGN_H
#define FORALL_ORACLES_DIALECTS_FOREIGN_H

#include "compiler/IREEGPUOps.h"
#include "core/Operations.h"
#include "oracles/Decoder.h"
#include "oracles/dialects/iree/AttrTree.h"

namespace forall {

struct UnknownForm : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct IllFormed : UnknownForm {
  using UnknownForm::UnknownForm;
};

/// Checked access to such an op. What is missing or malformed makes the op
/// unsupported.
class ForeignOp {
public:
  explicit ForeignOp(mlir::Operation *op) : op(op) {}
  mlir::Operation *operator->() const { return op; }
  mlir::Operation *get() const { return op; }

  /// The property or attribute `name`, or null.
  mlir::Attribute find(StringRef name) const { return findProperty(op, name); }
  const AttrTree &getTree(StringRef name) const {
    return AttrTree::of(find(name));
  }

  // These throw `UnknownForm`, so they are for the functions of an `OpRecord`.
  template <typename AttrT>
  AttrT get(StringRef name) const {
    auto value = llvm::dyn_cast_if_present<AttrT>(find(name));
    require(bool(value),
            "lacks the property '" + name + "' in the form that is known here");
    return value;
  }
  int64_t getInteger(StringRef name) const {
    return get<mlir::IntegerAttr>(name).getValue().getSExtValue();
  }
  ArrayRef<int64_t> getList(StringRef name) const {
    return get<mlir::DenseI64ArrayAttr>(name);
  }
  SmallVector<mlir::AffineMap> getIndexingMaps() const;
  mlir::OpOperand &getOperand(size_t number) const;
  mlir::Value operator[](size_t number) const {
    return getOperand(number).get();
  }
  mlir::Value getResult() const;
  /// One group of operands, as `operandSegmentSizes` divides them.
  mlir::OperandRange getGroup(size_t number) const;
  /// A slice of `rank` dimensions, whose dynamic offsets are the group `first`.
  Slice getSlice(size_t first, size_t rank) const;
  static std::vector<StringRef> listSliceProperties() {
    return {"static_offsets", "static_sizes", "static_strides"};
  }
  /// Its first region, which must be one block that takes and yields so many
  /// values.
  mlir::Region &getBody(size_t numArguments, size_t numYielded) const;
  /// `reason` follows the op's name in the message.
  static void
  require(bool holds,
          const Twine &reason = "has a form that is not known here");

  /// The same, but an op for which it does not hold has no meaning at all.
  static void demand(bool holds, const Twine &reason);

private:
  mlir::Operation *op;
};

/// The rank of a tensor, memref or vector, and 0 for a scalar.
size_t getRank(mlir::Value value);
/// The dimension that each result of `map` is.
Shape listDimensions(mlir::AffineMap map);
/// The coordinates of `point` in `dims`.
inline Shape project(ArrayRef<int64_t> point, ArrayRef<int64_t> dims) {
  return llvm::map_to_vector<4>(dims, [&](int64_t dim) { return point[dim]; });
}
/// `line`, with `coordinate` put in at `dim`.
Shape withCoordinate(ArrayRef<int64_t> line, size_t dim, int64_t coordinate);
/// For an op that runs its body once, on its operands, and gives what that
/// yields.
void decodeInlineBody(Decoder &d, ForeignOp op);
/// The slot of result `number`, unless the op works on memrefs.
Slots getResultSlot(Decoder &d, ForeignOp op, unsigned number = 0);
SmallVector<ViewPtr, 4> getValues(Worker &w, ArrayRef<Slot> slots);
/// These end the run if `point` is out of bounds, or if `value` is undefined.
Scalar loadChecked(Worker &w, const View &view, ArrayRef<int64_t> point);
int64_t getSteering(Worker &w, Scalar value, StringRef role);
/// Sets the `extents` of `dims` to the sizes of `operand`. Ends the run if one
/// is set already, that is not negative, to another size.
void matchExtents(Worker &w, Shape &extents, ArrayRef<int64_t> dims,
                  const View &operand);

} // namespace forall

#endif // FORALL_ORACLES_DIALECTS_FOREIGN_H
