#include "check/Preconditions.h"

#include "targets/Schedule.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/TransformOps/LinalgTransformOps.h"
#include "mlir/Interfaces/TilingInterface.h"

using namespace mlir;
using namespace forall;

bool forall::hasPrecondition(Operation *step) {
  auto vectorize = dyn_cast_if_present<transform::VectorizeOp>(step);
  return vectorize && !vectorize.getStaticVectorSizes().empty();
}

void forall::assertPrecondition(Operation *step, ModuleOp payload) {
  auto vectorize = cast<transform::VectorizeOp>(step);
  ArrayRef<int64_t> sizes = vectorize.getStaticVectorSizes();
  payload.getContext()->loadDialect<cf::ControlFlowDialect>();
  payload.walk([&](TilingInterface op) {
    if (!op->hasAttr(getOperandMark(0)) ||
        op.getLoopIteratorTypes().size() != sizes.size())
      return;
    ImplicitLocOpBuilder builder(op.getLoc(), op);
    for (auto [loop, size, isScalable] :
         llvm::zip(op.getIterationDomain(builder), sizes,
                   vectorize.getScalableSizes())) {
      if (isScalable || ShapedType::isDynamic(size))
        continue;
      Value extent =
          getValueOrCreateConstantIndexOp(builder, op.getLoc(), loop.size);
      Value most = arith::ConstantIndexOp::create(builder, size);
      cf::AssertOp::create(builder,
                           arith::CmpIOp::create(builder,
                                                 arith::CmpIPredicate::sle,
                                                 extent, most),
                           kBrokenPrecondition);
    }
  });
}
