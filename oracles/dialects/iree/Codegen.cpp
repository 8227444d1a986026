// The iree_codegen dialect.

#include "compiler/IREECodegenOps.h"
#include "oracles/dialects/Foreign.h"
#include "oracles/dialects/MatrixProduct.h"

using namespace mlir;
using namespace forall;

static void decodeLoadFromBuffer(Decoder &d, ForeignOp op) {
  ForeignOp::require(isa<MemRefType>(op[0].getType()) &&
                     isa<RankedTensorType>(op.getResult().getType()));
  d.emit([in = d.slot(op[0]), out = d.slot(op.getResult())](Worker &w) {
    return w.give(out, w.snapshot(*w.view(in)));
  });
}

static void decodeStoreToBuffer(Decoder &d, ForeignOp op) {
  ForeignOp::require(isa<RankedTensorType>(op[0].getType()) &&
                     isa<MemRefType>(op[1].getType()));
  d.emit([in = d.slots(op->getOperands())](Worker &w) {
    return nextIf(w.copy(*w.view(in[0]), *w.view(in[1])));
  });
}

static void decodeInnerTiled(Decoder &d, ForeignOp op) {
  std::optional<MatrixLayout> layout = findTileLayout(op.get());
  ForeignOp::require(
      layout.has_value(),
      "has no semantics here for " +
          op.getText("kind").substr(0, op.getText("kind").find(',')));
  std::string semantics = op.getText("semantics");
  StringRef isDistributed = findField(semantics, "distributed");
  SmallVector<AffineMap> maps = op.getIndexingMaps();
  ForeignOp::require(!isDistributed.empty() && maps.size() == 3);

  MatrixProduct product{.layout = *layout,
                        .isDistributed = isDistributed == "true",
                        .numLoops = maps.front().getNumDims()};
  llvm::transform(maps, product.loops.begin(), listDimensions);
  if (op.find("permutations"))
    for (auto [order, given] :
         llvm::zip(product.orders, op.get<ArrayAttr>("permutations"))) {
      ForeignOp::require(isa<DenseI64ArrayAttr>(given));
      order = Shape(cast<DenseI64ArrayAttr>(given).asArrayRef());
    }
  emitMatrixProduct(d, op.get(), product);
}

void forall::addIreeCodegenOps(Semantics &s) {
  s.addAll<iree_codegen::FusionBarrierOp, iree_codegen::SwizzleHintOp>(
      [](Decoder &d, Operation *) { d.emitForward(); });
  addForeign(s, "iree_codegen.index_hint", {"hint"}, decodeIdentity);
  addForeign(s, "iree_codegen.load_from_buffer", {}, decodeLoadFromBuffer);
  addForeign(s, "iree_codegen.store_to_buffer", {}, decodeStoreToBuffer);
  addForeign(
      s, "iree_codegen.inner_tiled",
      {"indexing_maps", "iterator_types", "kind", "semantics", "permutations"},
      decodeInnerTiled);
  // It is about the grid, which `makeRunnable` has settled.
  addForeign(s, "iree_codegen.workgroup_count_hint", {"static_sizes"},
             decodeIdentity);
  for (StringRef name : {"iree_codegen.dispatch_config", "iree_codegen.yield"})
    s.add(name, nullptr);
}
