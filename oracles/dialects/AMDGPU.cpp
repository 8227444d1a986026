// The amdgpu dialect.

#include "oracles/dialects/Foreign.h"
#include "oracles/dialects/MatrixProduct.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"

using namespace mlir;
using namespace forall;

bool forall::isRawBuffer(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref &&
         isa_and_present<amdgpu::AddressSpaceAttr>(memref.getMemorySpace());
}

static void decodeFatCast(Decoder &d, ForeignOp foreign) {
  auto op = cast<amdgpu::FatRawBufferCastOp>(foreign.get());
  ForeignOp::require(!op.getValidBytes(),
                     "has no semantics with validBytes here");
  d.emit([in = d.slot(op.getSource()), out = d.slot(op),
          resets = op.getResetOffset()](Worker &w) {
    w.view(in)->buffer->hasOtherOrigin |= resets && w.view(in)->offset;
    return w.give(out, w.view(in));
  });
}

static void decodeMfma(Decoder &d, ForeignOp foreign) {
  auto op = cast<amdgpu::MFMAOp>(foreign.get());
  ForeignOp::require(!op.getCbsz() && op.getBlgp() == amdgpu::MFMAPermB::none,
                     "has no semantics with permuted lanes here");
  emitMatrixProduct(
      d, op,
      {getMfmaLayout(op.getM(), op.getN(), op.getK(), op.getBlocks(),
                     d.elementType(op).width == 64)});
}

static void decodeWmma(Decoder &d, ForeignOp foreign) {
  auto op = cast<amdgpu::WMMAOp>(foreign.get());
  auto factor = dyn_cast<VectorType>(op.getSourceA().getType());
  bool isRdna3 = factor && factor.getNumElements() == op.getK();
  MatrixProduct product{getWmmaLayout(op.getK(), isRdna3)};
  if (isRdna3 && d.elementType(op).width == 16)
    product.half = op.getSubwordOffset();
  emitMatrixProduct(d, op, product);
}

void forall::addAmdGpuOps(Semantics &s) {
  addForeign(s, "amdgpu.fat_raw_buffer_cast", {"boundsCheck", "resetOffset"},
             decodeFatCast);
  addForeign(s, "amdgpu.mfma",
             {"m", "n", "k", "blocks", "cbsz", "abid", "blgp"}, decodeMfma);
  addForeign(s, "amdgpu.wmma", {"m", "n", "k", "subwordOffset"}, decodeWmma);
  s.addAll<amdgpu::LDSBarrierOp>(
      [](Decoder &d, Operation *) { d.emitBarrier(); });
}
