#include "compiler/IREECodegen.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;
using namespace forall;

Fence forall::getFence(Operation *op) {
  // Cases of format 1 may have this in place of a list.
  if (op->hasAttr("forall.workgroup_fence") ||
      op->getName().getStringRef() == "amdgpu.lds_barrier")
    return {.coversGlobal = false};
  auto spaces = op->getAttrOfType<ArrayAttr>(kFencedSpaces);
  auto lists = [&](gpu::AddressSpace space) {
    return !spaces || llvm::is_contained(spaces, gpu::AddressSpaceAttr::get(
                                                     op->getContext(), space));
  };
  return {lists(gpu::AddressSpace::Workgroup),
          lists(gpu::AddressSpace::Global)};
}
