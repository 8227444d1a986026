#include "compiler/IREEGPUOps.h"

#include "compiler/OpaqueAttrs.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace forall;
using namespace forall::iree_gpu;

static ParseResult parseSameTypes(OpAsmParser &, ArrayRef<Type> inputs,
                                  SmallVectorImpl<Type> &results) {
  llvm::append_range(results, inputs);
  return success();
}

static void printSameTypes(OpAsmPrinter &, Operation *, TypeRange, TypeRange) {}

#include "compiler/IREEGPUDialect.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/IREEGPUAttrs.cpp.inc"

#define GET_OP_CLASSES
#include "compiler/IREEGPUOps.cpp.inc"

void IREEGPUDialect::initialize() {
  allowUnknownOperations();
  addAttributes<LaneIdAttr>();
  addOperations<BarrierRegionOp, ShuffleTensorOp, ValueBarrierOp, YieldOp>();
}

Attribute IREEGPUDialect::parseAttribute(DialectAsmParser &parser,
                                         Type type) const {
  return parseOrKeepOpaque<LaneIdAttr>(*this, parser, type);
}

void IREEGPUDialect::printAttribute(Attribute attribute,
                                    DialectAsmPrinter &printer) const {
  printWithMnemonic<LaneIdAttr>(attribute, printer);
}

int64_t LaneIdAttr::getMappingId() const { return getDim(); }
bool LaneIdAttr::isLinearMapping() const { return true; }
int64_t LaneIdAttr::getRelativeIndex() const { return getDim(); }

LogicalResult BarrierRegionOp::verifyRegions() {
  if (!llvm::equal(getBody()->getArgumentTypes(), getInputs().getTypes()))
    return emitOpError("needs one block argument of each input's type");
  auto yield = dyn_cast<YieldOp>(getBody()->getTerminator());
  if (!yield || !llvm::equal(yield.getOperandTypes(), getResultTypes()))
    return emitOpError("must yield one value of each result's type");
  return success();
}

LogicalResult ValueBarrierOp::verify() {
  if (getInputs().empty() || !llvm::equal(getOperandTypes(), getResultTypes()))
    return emitOpError("needs inputs, and one result of each input's type");
  return success();
}

Slice ShuffleTensorOp::getWrittenSlice() {
  MLIRContext *context = getContext();
  return {
      getMixedValues(getStaticSourceOffsets(), getSourceOffsets(), context),
      getMixedValues(getStaticSourceSizes(), getSourceSizes(), context),
      getMixedValues(getStaticSourceStrides(), getSourceStrides(), context)};
}

Slice ShuffleTensorOp::getReadSlice() {
  MLIRContext *context = getContext();
  return {
      getMixedValues(getStaticResultOffsets(), getResultOffsets(), context),
      getMixedValues(getStaticResultSizes(), getResultSizes(), context),
      getMixedValues(getStaticResultStrides(), getResultStrides(), context)};
}

LogicalResult ShuffleTensorOp::verify() {
  auto shared = cast<ShapedType>(getShared().getType());
  auto hasRank = [&](StringRef name, ArrayRef<int64_t> fixed, ValueRange rest) {
    return succeeded(verifyListOfOperandsOrIntegers(
        *this, name, shared.getRank(), fixed, rest));
  };
  if (!hasRank("source offset", getStaticSourceOffsets(), getSourceOffsets()) ||
      !hasRank("source size", getStaticSourceSizes(), getSourceSizes()) ||
      !hasRank("source stride", getStaticSourceStrides(), getSourceStrides()) ||
      !hasRank("result offset", getStaticResultOffsets(), getResultOffsets()) ||
      !hasRank("result size", getStaticResultSizes(), getResultSizes()) ||
      !hasRank("result stride", getStaticResultStrides(), getResultStrides()))
    return failure();
  auto fits = [&](ArrayRef<int64_t> sizes, RankedTensorType type) {
    return type.getElementType() == shared.getElementType() &&
           computeRankReductionMask(sizes, type.getShape());
  };
  if (!fits(getStaticSourceSizes(), getSource().getType()))
    return emitOpError("has a source that does not fit the written slice");
  if (!fits(getStaticResultSizes(), getType()))
    return emitOpError("has a result that does not fit the read slice");
  return success();
}
