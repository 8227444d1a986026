#include "bench/planted/Bugs.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <csignal>

using namespace mlir;
using namespace forall;

static bool isInLoop(Operation *op) {
  return op->getParentOfType<scf::ForallOp>() ||
         op->getParentOfType<scf::ForOp>();
}

template <typename... Ops>
static bool isTileOf(Operation *op) {
  return isa<Ops...>(op) && isInLoop(op);
}

static bool isReducingTile(Operation *op) {
  return isTileOf<linalg::LinalgOp>(op) &&
         cast<linalg::LinalgOp>(op).getNumReductionLoops();
}

static bool isWindowTile(Operation *op) {
  return isTileOf<linalg::LinalgOp>(op) &&
         !cast<linalg::LinalgOp>(op).hasOnlyProjectedPermutations();
}

/// Makes `use` the constant `number`, of its own type.
static bool setTo(OpOperand &use, int64_t number) {
  OpBuilder b(use.getOwner());
  if (isa<scf::InParallelOp>(use.getOwner()->getParentOp()))
    b.setInsertionPoint(use.getOwner()->getParentOp());
  Type type = use.get().getType();
  use.set(arith::ConstantOp::create(
      b, use.getOwner()->getLoc(),
      isa<FloatType>(type) ? TypedAttr(b.getFloatAttr(type, double(number)))
                           : b.getIntegerAttr(type, number)));
  return true;
}

/// Sets the first offset that varies to 0, if `op` takes or inserts a slice.
static bool loseOffset(Operation *op) {
  auto slice = dyn_cast_or_null<OffsetSizeAndStrideOpInterface>(op);
  return slice && !slice.getOffsets().empty() &&
         setTo(op->getOpOperand(slice.getOffsets().getBeginOperandIndex()), 0);
}

static bool readFirstTile(Operation *op) {
  return loseOffset(op->getOperand(0).getDefiningOp());
}

template <typename Op>
static bool readFirstTileIn(Operation *op) {
  return isTileOf<Op>(op) && readFirstTile(op);
}

/// The last tile that a loop with several results inserts goes to offset 0.
static bool misplaceLastResult(Operation *op) {
  if (!isa<scf::ForallOp, scf::ForOp>(op) || op->getNumResults() < 2)
    return false;
  Operation *end = op->getRegion(0).front().getTerminator();
  return loseOffset(isa<scf::YieldOp>(end)
                        ? end->getOperands().back().getDefiningOp()
                        : &end->getRegion(0).front().back());
}

static bool swapOperands(Operation *op, unsigned first, unsigned second) {
  Value lhs = op->getOperand(first), rhs = op->getOperand(second);
  if (lhs.getType() != rhs.getType())
    return false;
  op->setOperand(first, rhs);
  op->setOperand(second, lhs);
  return true;
}

template <typename Old, typename New>
static bool replaceKind(Operation *op) {
  if (!isa<Old>(op))
    return false;
  IRRewriter rewriter(op);
  rewriter.replaceOpWithNewOp<New>(op, op->getOperand(0), op->getOperand(1));
  return true;
}

/// The partial results of a maximum start from 0, not from the least value.
static bool startMaximumFromZero(Operation *op) {
  Attribute start;
  if (!isa<linalg::FillOp>(op) ||
      !matchPattern(op->getOperand(0), m_Constant(&start)))
    return false;
  auto real = dyn_cast<FloatAttr>(start);
  return (real ? real.getValue().isNegInfinity()
               : cast<IntegerAttr>(start).getValue().isMinSignedValue()) &&
         setTo(op->getOpOperand(0), 0);
}

static bool loseRankReducingOffset(Operation *op) {
  auto slice = dyn_cast<tensor::ExtractSliceOp>(op);
  return slice && slice.getDroppedDims().any() && loseOffset(op);
}

static bool dropStride(Operation *op) {
  auto slice = dyn_cast<tensor::ExtractSliceOp>(op);
  if (!slice || !isInLoop(op) || slice.hasUnitStride() ||
      !slice.getStrides().empty())
    return false;
  slice.setStaticStrides(
      SmallVector<int64_t>(slice.getSourceType().getRank(), 1));
  return true;
}

static bool swapPadding(Operation *op) {
  auto pad = dyn_cast<tensor::PadOp>(op);
  return pad && isInLoop(op) && !pad.getLow().empty() &&
         !pad.getHigh().empty() &&
         swapOperands(op, pad.getLow().getBeginOperandIndex(),
                      pad.getHigh().getBeginOperandIndex());
}

static bool dropLastIteration(Operation *op) {
  auto loop = dyn_cast<scf::ForallOp>(op);
  if (!loop || loop.getStaticUpperBound().front() < 2)
    return false;
  SmallVector<int64_t> bounds(loop.getStaticUpperBound());
  --bounds.front();
  loop.setStaticUpperBound(bounds);
  return true;
}

/// A partial tile gets the size of a whole one.
static bool dropClamp(Operation *op) {
  auto min = dyn_cast<affine::AffineMinOp>(op);
  if (!min || !isa<AffineConstantExpr>(min.getMap().getResults().back()))
    return false;
  min.setMap(min.getMap().getMinorSubMap(1));
  return true;
}

/// `linalg.index` counts from the start of its tile.
static bool loseIndexOffset(Operation *op) {
  if (!isTileOf<linalg::IndexOp>(op) || !op->hasOneUse())
    return false;
  auto shifted = dyn_cast<affine::AffineApplyOp>(*op->user_begin());
  if (!shifted || shifted.getNumOperands() < 2)
    return false;
  shifted.replaceAllUsesWith(op->getResult(0));
  return true;
}

static bool crashIf(bool condition) {
  return condition && std::raise(SIGSEGV) == 0;
}

static bool hangIf(bool condition) {
  for (volatile bool spins = condition; spins;)
    ;
  return false;
}

ArrayRef<PlantedBug> forall::getPlantedBugs() {
  constexpr StringRef kTile = "structured.tile_using_",
                      kFuse = "structured.fuse\"", kYield = "fuse_and_yield",
                      kInto = "fuse_into_containing_op",
                      kConsumer = "fuse_consumer", kSibling = "fuse_sibling",
                      kReduce = "tile_reduction_", kSplit = "split_reduction";
  using Op = Operation *;
  static constexpr PlantedBug kBugs[] = {
      {"fused-unpack-offset", true, kFuse, readFirstTileIn<linalg::UnPackOp>},
      {"contained-unpack-offset", true, kInto,
       readFirstTileIn<linalg::UnPackOp>},
      {"tiled-pack-offset", true, kTile, readFirstTileIn<linalg::PackOp>},
      {"consumer-pack-offset", true, kConsumer,
       readFirstTileIn<linalg::PackOp>},
      {"window-offset", true, kTile,
       [](Op op) { return isWindowTile(op) && readFirstTile(op); }},
      {"reducing-consumer-offset", true, kConsumer,
       [](Op op) {
         return isReducingTile(op) &&
                loseOffset(op->getOperands().back().getDefiningOp());
       }},
      {"rank-reducing-offset", true, "apply_patterns.canonicalization",
       loseRankReducingOffset},
      {"dropped-stride", true, kInto, dropStride},
      {"swapped-padding", true, kFuse, swapPadding},
      {"yielded-offset", true, kYield, misplaceLastResult},
      {"contained-yield-offset", true, kInto, misplaceLastResult},
      {"swapped-results", true, kInto,
       [](Op op) {
         return isTileOf<linalg::YieldOp>(op) && op->getNumOperands() == 2 &&
                swapOperands(op, 0, 1);
       }},
      {"fused-fill-value", true, kFuse,
       [](Op op) {
         return isTileOf<linalg::FillOp>(op) && setTo(op->getOpOperand(0), 0);
       }},
      {"pad-crash", true, kInto,
       [](Op op) { return crashIf(isTileOf<tensor::PadOp>(op)); }},
      {"unpack-hang", true, kYield,
       [](Op op) { return hangIf(isTileOf<linalg::UnPackOp>(op)); }},

      {"short-forall", false, kTile, dropLastIteration},
      {"late-start", false, kReduce,
       [](Op op) { return isa<scf::ForOp>(op) && swapOperands(op, 0, 2); }},
      {"dropped-clamp", false, kFuse, dropClamp},
      {"index-offset", false, kInto, loseIndexOffset},
      {"sibling-stride", false, kSibling, dropStride},
      {"sibling-offset", false, kSibling, misplaceLastResult},
      {"tiled-maximum-from-zero", false, kReduce, startMaximumFromZero},
      {"split-maximum-from-zero", false, kSplit, startMaximumFromZero},
      {"merge-by-product", false, kReduce,
       [](Op op) {
         return isa_and_present<linalg::ReduceOp>(op->getParentOp()) &&
                !isInLoop(op) && replaceKind<arith::AddIOp, arith::MulIOp>(op);
       }},
      {"unsigned-maximum", false, kConsumer,
       [](Op op) {
         return isInLoop(op) && replaceKind<arith::MaxSIOp, arith::MaxUIOp>(op);
       }},
      {"swapped-difference", false, "apply_cse",
       [](Op op) {
         return isa<arith::SubIOp, arith::SubFOp, linalg::SubOp>(op) &&
                swapOperands(op, 0, 1);
       }},
      {"lost-barrier", false, "map_nested_forall_to_threads",
       [](Op op) {
         bool isBarrier = isa<gpu::BarrierOp>(op);
         if (isBarrier)
           op->erase();
         return isBarrier;
       }},
      {"hoisted-too-far", false, "loop-invariant-code-motion",
       [](Op op) {
         bool isSuited = isTileOf<linalg::FillOp, linalg::CopyOp>(op);
         if (isSuited)
           op->moveBefore(op->getParentOp());
         return isSuited;
       }},
      {"transposing-consumer-crash", false, kConsumer,
       [](Op op) { return crashIf(isTileOf<linalg::TransposeOp>(op)); }},
      {"added-nsw", false, kInto,
       [](Op op) {
         auto sum = dyn_cast<arith::AddIOp>(op);
         bool isSuited = sum && isInLoop(op) && !sum.getType().isIndex();
         if (isSuited)
           sum.setOverflowFlags(arith::IntegerOverflowFlags::nsw);
         return isSuited;
       }},
      {"added-reassoc", false, kInto,
       [](Op op) {
         auto sum = dyn_cast<arith::AddFOp>(op);
         if (sum && isInLoop(op))
           sum.setFastmath(arith::FastMathFlags::reassoc);
         return sum && isInLoop(op);
       }},
      {"matmul-crash", false, kSplit,
       [](Op op) {
         return crashIf(
             isa<linalg::GenericOp>(op) &&
             linalg::isaContractionOpInterface(cast<linalg::LinalgOp>(op)));
       }},
      {"sibling-hang", false, kSibling,
       [](Op op) {
         return hangIf(isa<scf::ForOp>(op) && op->getNumResults() > 3);
       }},
  };
  return kBugs;
}
