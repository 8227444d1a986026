#include "check/Preconditions.h"

#include "oracles/dialects/iree/AttrTree.h"
#include "targets/Schedule.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/TransformOps/LinalgTransformOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Interfaces/TilingInterface.h"

using namespace mlir;
using namespace forall;

StringRef forall::getPrecondition(Operation *step) {
  if (!step)
    return "";
  if (auto vectorize = dyn_cast<transform::VectorizeOp>(step);
      vectorize && !vectorize.getStaticVectorSizes().empty())
    return "vector_sizes must be at least the sizes of the op that is "
           "vectorized";
  if (auto pad = dyn_cast<transform::PadTilingInterfaceOp>(step);
      pad && !pad.getPadToMultipleOf())
    return "padding_sizes must be at least the sizes of the op that is padded";
  if (isa<transform::MultiTileSizesOp>(step))
    return "multitile_sizes needs a size that its two tiles can add up to";
  if (isa<transform::DecomposeWinogradOp>(step))
    return "decompose_winograd_op needs an op with static sizes";
  return "";
}

static SmallVector<OpFoldResult> listExtents(OpBuilder &builder,
                                             TilingInterface op) {
  return llvm::map_to_vector(op.getIterationDomain(builder),
                             std::mem_fn(&Range::size));
}

/// Whether none of `extents` is above its entry of `limits`. An entry below 1
/// sets no limit.
static Value buildFits(ImplicitLocOpBuilder &builder,
                       ArrayRef<OpFoldResult> extents,
                       ArrayRef<int64_t> limits) {
  Value fits = arith::ConstantOp::create(builder, builder.getBoolAttr(true));
  for (auto [size, limit] : llvm::zip(extents, limits)) {
    if (limit < 1)
      continue;
    Value extent =
        getValueOrCreateConstantIndexOp(builder, builder.getLoc(), size);
    Value most = arith::ConstantIndexOp::create(builder, limit);
    fits = arith::AndIOp::create(
        builder, fits,
        arith::CmpIOp::create(builder, arith::CmpIPredicate::sle, extent,
                              most));
  }
  return fits;
}

static void assertFor(Operation *step, TilingInterface op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value holds;
  if (auto vectorize = dyn_cast<transform::VectorizeOp>(step)) {
    SmallVector<int64_t> limits(vectorize.getStaticVectorSizes());
    if (limits.size() != op.getLoopIteratorTypes().size())
      return;
    for (auto [limit, isScalable] :
         llvm::zip(limits, vectorize.getScalableSizes()))
      limit = isScalable ? 0 : limit;
    holds = buildFits(builder, listExtents(builder, op), limits);
  } else if (auto pad = dyn_cast<transform::PadTilingInterfaceOp>(step)) {
    holds = buildFits(builder, listExtents(builder, op),
                      pad.getStaticPaddingSizes());
  } else if (auto sizes = dyn_cast<transform::MultiTileSizesOp>(step)) {
    // The step emits this assertion itself.
    if (auto structured = dyn_cast<linalg::LinalgOp>(*op))
      (void)linalg::computeMultiTileSizes(
          builder, structured, sizes.getDimension(),
          builder.getIndexAttr(int64_t(sizes.getTargetSize())),
          builder.getIndexAttr(int64_t(sizes.getDivisor())));
    return;
  } else {
    holds = arith::ConstantOp::create(
        builder,
        builder.getBoolAttr(llvm::all_of(op->getOperandTypes(), [](Type type) {
          return !isa<ShapedType>(type) ||
                 cast<ShapedType>(type).hasStaticShape();
        })));
  }
  cf::AssertOp::create(builder, holds, getPrecondition(step));
}

void forall::assertPrecondition(Operation *step, ModuleOp payload) {
  payload.getContext()
      ->loadDialect<affine::AffineDialect, cf::ControlFlowDialect>();
  payload.walk([&](TilingInterface op) {
    if (op->hasAttr(getOperandMark(0)))
      assertFor(step, op);
  });
}

bool forall::usesConfiguredVectorSizes(const PipelinePass &pass) {
  return pass.name == "iree-codegen-generic-vectorization" &&
         !StringRef(pass.options).contains("use-configured-vector-sizes=false");
}

/// By loop, the fixed vector size in `configuration`, or 0.
static SmallVector<int64_t> readVectorSizes(Attribute configuration) {
  SmallVector<int64_t> sizes;
  for (StringRef level :
       {"vector_common_parallel", "vector_reduction", "vector_inner_parallel"})
    for (auto [loop, item] :
         llvm::enumerate(AttrTree::of(configuration)[level].items)) {
      sizes.resize(std::max(sizes.size(), loop + 1));
      if (int64_t size = 0; llvm::to_integer(item.word, size))
        sizes[loop] = std::max(sizes[loop], size);
    }
  return sizes;
}

void forall::assertConfiguredVectorSizes(ModuleOp payload) {
  payload.getContext()
      ->loadDialect<affine::AffineDialect, arith::ArithDialect,
                    cf::ControlFlowDialect, tensor::TensorDialect>();
  payload.walk([&](Operation *op) {
    Attribute configuration = op->getDiscardableAttr("lowering_config");
    SmallVector<int64_t> limits =
        configuration ? readVectorSizes(configuration) : SmallVector<int64_t>();
    if (limits.empty() || !op->getNumOperands())
      return;
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    // IREE's own ops loop over their first operand.
    SmallVector<OpFoldResult> extents;
    if (auto tileable = dyn_cast<TilingInterface>(op))
      extents = listExtents(builder, tileable);
    else if (isa<RankedTensorType>(op->getOperand(0).getType()))
      extents = tensor::getMixedSizes(builder, op->getLoc(), op->getOperand(0));
    if (extents.size() == limits.size())
      cf::AssertOp::create(builder, buildFits(builder, extents, limits),
                           kConfiguredVectorSizes);
  });
}
