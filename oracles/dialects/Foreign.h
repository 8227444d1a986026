// Semantics for ops of dialects that are not linked in, such as most of IREE's.
// Such an op is known by its name, and comes in generic form.

#ifndef FORALL_ORACLES_DIALECTS_FOREIGN_H
#define FORALL_ORACLES_DIALECTS_FOREIGN_H

#include "core/Operations.h"
#include "oracles/Decoder.h"

namespace forall {

/// Checked access to such an op. What is missing or malformed makes the op
/// unsupported.
class ForeignOp {
public:
  explicit ForeignOp(mlir::Operation *op) : op(op) {}
  mlir::Operation *operator->() const { return op; }
  mlir::Operation *get() const { return op; }

  /// The property or attribute `name`, or null.
  mlir::Attribute find(StringRef name) const { return findProperty(op, name); }
  /// How it is spelled. Empty if there is none.
  std::string getText(StringRef name) const;

  // These may be called only while the op is decoded.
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
  /// Its first region, which must be one block that takes and yields so many
  /// values.
  mlir::Region &getBody(size_t numArguments, size_t numYielded) const;
  /// `reason` follows the op's name in the message.
  static void
  require(bool holds,
          const Twine &reason = "has a form that is not known here");

private:
  mlir::Operation *op;
};

/// Adds the op `name`. Any property but `properties` might change what it
/// means, and so makes it unsupported.
void addForeign(Semantics &semantics, StringRef name,
                std::vector<StringRef> properties,
                void (*decode)(Decoder &, ForeignOp));

/// For an op that gives its first operands.
void decodeIdentity(Decoder &d, ForeignOp op);

/// The rank of a tensor, memref or vector, and 0 for a scalar.
size_t getRank(mlir::Value value);
/// What follows `key =` in the text of an attribute, up to the next comma or
/// closing bracket. Empty if it has no such key.
StringRef findField(StringRef text, StringRef key);
/// The dimension that each result of `map` is.
Shape listDimensions(mlir::AffineMap map);
/// The coordinates of `point` in `dims`.
inline Shape project(ArrayRef<int64_t> point, ArrayRef<int64_t> dims) {
  return llvm::map_to_vector<4>(dims, [&](int64_t dim) { return point[dim]; });
}
/// These end the run if `point` is out of bounds, or if `value` is undefined.
Scalar loadChecked(Worker &w, const View &view, ArrayRef<int64_t> point);
int64_t getSteering(Worker &w, Scalar value, StringRef role);
/// Sets the `extents` of `dims` to the sizes of `operand`. Ends the run if one
/// is set already, that is not negative, to another size.
void matchExtents(Worker &w, Shape &extents, ArrayRef<int64_t> dims,
                  const View &operand);

} // namespace forall

#endif // FORALL_ORACLES_DIALECTS_FOREIGN_H
