// The iree_vector_ext dialect.

#include "oracles/dialects/Foreign.h"

using namespace mlir;
using namespace forall;

/// The first map gives the place in the source: each result is a dimension of
/// the vector, a symbol that stands for an index vector, or zero. One map for
/// each index vector follows, and one for the mask.
static void decodeTransferGather(Decoder &d, ForeignOp op) {
  SmallVector<AffineMap> maps = op.getIndexingMaps();
  auto type = dyn_cast<VectorType>(op.getResult().getType());
  SmallVector<Value> lookups =
      llvm::to_vector(llvm::concat<Value>(op.getGroup(2), op.getGroup(4)));
  AffineMap source = maps.front();
  ForeignOp::require(
      type && source.getNumDims() == type.getRank() &&
      source.getNumSymbols() == op.getGroup(2).size() &&
      maps.size() == 1 + lookups.size() &&
      source.getNumResults() == getRank(op[0]) &&
      op.getGroup(1).size() == getRank(op[0]) && op.getGroup(3).size() == 1 &&
      llvm::none_of(source.getResults(), llvm::IsaPred<AffineBinaryOpExpr>));
  d.emit([type, source,
          dims = llvm::map_to_vector(llvm::drop_begin(maps), listDimensions),
          lookups = d.slots(ValueRange(lookups)),
          isMasked = !op.getGroup(4).empty(), offsets = d.slots(op.getGroup(1)),
          padding = d.slot(op.getGroup(3).front()), in = d.slot(op[0]),
          out = d.slot(op.getResult())](Worker &w) {
    Shape start;
    ViewPtr result = w.allocate(type.getShape());
    if (!result || !w.observe(offsets, start, "an address"))
      return Flow::Fault;
    forEachPoint(type.getShape(), [&](ArrayRef<int64_t> lane) {
      auto lookUp = [&](size_t i) {
        return getSteering(
            w,
            lookups[i].isShaped
                ? loadChecked(w, *w.view(lookups[i]), project(lane, dims[i]))
                : w[lookups[i]],
            "an address");
      };
      result->at(lane) = w[padding];
      if (isMasked && !lookUp(lookups.size() - 1))
        return;
      Shape point = start;
      for (auto [coordinate, expr] :
           llvm::zip_equal(point, source.getResults())) {
        if (auto dim = dyn_cast<AffineDimExpr>(expr))
          coordinate += lane[dim.getPosition()];
        else if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
          coordinate += lookUp(symbol.getPosition());
      }
      result->at(lane) = loadChecked(w, *w.view(in), point);
    });
    return w.give(out, std::move(result));
  });
}

void forall::addVectorExtOps(Semantics &s) {
  addForeign(s, "iree_vector_ext.to_layout",
             {"layout", "shared_memory_conversion", "mma_kind"},
             decodeIdentity);
  addForeign(s, "iree_vector_ext.transfer_gather", {"indexing_maps"},
             decodeTransferGather);
}
