#include "check/NamedBodies.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

void forall::restoreNamedBodies(ModuleOp module) {
  module.walk([](linalg::LinalgOp op) {
    if (llvm::none_of(op.getRegionInputArgs(),
                      std::mem_fn(&Value::use_empty)) ||
        !op.getRegionBuilder())
      return;
    Block &body = *op.getBlock();
    body.clear();
    auto builder = ImplicitLocOpBuilder::atBlockEnd(op.getLoc(), &body);
    op.getRegionBuilder()(builder, body, op->getAttrDictionary().getValue(),
                          [&] { return op.emitError(); });
  });
}
