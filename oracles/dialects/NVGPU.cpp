// The nvgpu dialect.

#include "oracles/dialects/Foreign.h"
#include "oracles/dialects/MatrixProduct.h"

#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"

using namespace mlir;
using namespace forall;

static void decodeMmaSync(Decoder &d, ForeignOp op) {
  auto [m, n, k] = cast<nvgpu::MmaSyncOp>(op.get()).getMmaShapeAsArray();
  emitMatrixProduct(d, op.get(),
                    {getMmaSyncLayout(m, n, k, d.elementType(op[0]).width)});
}

void forall::addNvGpuOps(Semantics &s) {
  addForeign(s, "nvgpu.mma.sync", {"mmaShape"}, decodeMmaSync);
}
