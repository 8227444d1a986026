#include "triage/TraitTable.h"

#include "core/Operations.h"
#include "oracles/interpreter/AffineFunction.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/VectorInterfaces.h"

using namespace mlir;
using namespace forall;
using linalg::LinalgOp;

template <typename... Kinds>
static bool is(Operation *op) {
  return isa<Kinds...>(op);
}

static bool hasSeveralResults(Operation *op) { return op->getNumResults() > 1; }

static bool isTuned(Operation *op) { return op->hasAttr("compilation_info"); }

static bool hasCastOperand(Operation *op) {
  return llvm::any_of(op->getOperands(), [](Value operand) {
    return operand.getDefiningOp<tensor::CastOp>();
  });
}

bool forall::hasDynamicOperand(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), [](Type type) {
    return isa<ShapedType>(type) && !cast<ShapedType>(type).hasStaticShape();
  });
}

static bool usesIndex(Operation *op) {
  return isa<LinalgOp>(op) &&
         !cast<LinalgOp>(op).getBlock()->getOps<linalg::IndexOp>().empty();
}

/// Whether `holds` for a result of an indexing map of `op`.
static bool hasIndexing(Operation *op,
                        function_ref<bool(AffineMap, AffineExpr)> holds) {
  return isa<LinalgOp>(op) &&
         llvm::any_of(
             cast<LinalgOp>(op).getIndexingMapsArray(), [&](AffineMap map) {
               return llvm::any_of(map.getResults(), [&](AffineExpr expr) {
                 return holds(map, expr);
               });
             });
}

static bool hasCompoundMap(Operation *op) {
  return hasIndexing(
      op, [](AffineMap, AffineExpr expr) { return !isa<AffineDimExpr>(expr); });
}

template <AffineExprKind... Kinds>
static bool hasMapWith(Operation *op) {
  return hasIndexing(op, [](AffineMap, AffineExpr expr) {
    bool found = false;
    expr.walk(
        [&](AffineExpr part) { found |= ((part.getKind() == Kinds) || ...); });
    return found;
  });
}

static bool hasReversedMap(Operation *op) {
  return hasIndexing(op, [](AffineMap map, AffineExpr expr) {
    AffineFunction function(expr, map.getNumDims(), map.getNumInputs());
    return function.isLinear() &&
           llvm::any_of(function.coefficients,
                        [](int64_t factor) { return factor < 0; });
  });
}

static bool isContraction(Operation *op) {
  return isa<LinalgOp>(op) &&
         linalg::isaContractionOpInterface(cast<LinalgOp>(op));
}

static bool reduces(Operation *op) {
  return isa<LinalgOp>(op) && cast<LinalgOp>(op).getNumReductionLoops() > 0;
}

static bool reducesTilableInput(Operation *op) {
  return reduces(op) &&
         llvm::any_of(cast<LinalgOp>(op).getDpsInputs(), [](Value input) {
           Operation *source = input.getDefiningOp();
           return source &&
                  (isa<TilingInterface, LoopLikeOpInterface>(source) ||
                   isNamed(source, "pcf.loop"));
         });
}

static bool readsInit(Operation *op) {
  auto structured = dyn_cast<LinalgOp>(op);
  return structured && !reduces(op) && !isa<linalg::MapOp>(op) &&
         llvm::any_of(structured.getDpsInitsMutable(), [&](OpOperand &init) {
           return structured.payloadUsesValueFromOperand(&init);
         });
}

static bool hasMask(Operation *op) {
  auto transfer = dyn_cast<VectorTransferOpInterface>(op);
  return transfer && transfer.getMask();
}

/// Whether `op` stores to a buffer that an earlier op of its function loads.
static bool overwritesRead(Operation *op) {
  auto store = dyn_cast<affine::AffineWriteOpInterface>(op);
  if (!store)
    return false;
  bool isRead = false;
  op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>()->walk(
      [&](Operation *other) {
        auto load = dyn_cast<affine::AffineReadOpInterface>(other);
        isRead |= load && load.getMemRef() == store.getMemRef();
        return WalkResult(success(other != op));
      });
  return isRead;
}

/// Whether `op` loads at a counter of an inner loop, and then at one of a loop
/// around that.
static bool readsTransposed(Operation *op) {
  auto load = dyn_cast<affine::AffineReadOpInterface>(op);
  if (!load)
    return false;
  ValueRange indices = load.getMapOperands();
  return llvm::any_of(llvm::zip(indices, indices.drop_front(!indices.empty())),
                      [](std::tuple<Value, Value> pair) {
                        auto [first, second] = pair;
                        return affine::isAffineForInductionVar(first) &&
                               affine::isAffineForInductionVar(second) &&
                               second.getParentRegion()->isProperAncestor(
                                   first.getParentRegion());
                      });
}

static bool readsThroughDivision(Operation *op) {
  auto load = dyn_cast<affine::AffineLoadOp>(op);
  auto divides = [](AffineExpr part) {
    return WalkResult(success(part.getKind() != AffineExprKind::FloorDiv));
  };
  return load &&
         llvm::any_of(load.getMap().getResults(), [&](AffineExpr index) {
           return index.walk(divides).wasInterrupted();
         });
}

static bool hasDynamicBound(Operation *op) {
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  auto bounds = loop ? loop.getLoopUpperBounds() : std::nullopt;
  return loop && (!bounds || !getConstantIntValues(*bounds));
}

static bool hasOtherStep(Operation *op) {
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  auto steps = loop ? loop.getLoopSteps() : std::nullopt;
  return steps && !areAllConstantIntValue(*steps, 1);
}

static bool hasNegativeBound(Operation *op) {
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  auto bounds = loop ? loop.getLoopLowerBounds() : std::nullopt;
  return bounds && llvm::any_of(*bounds, [](OpFoldResult bound) {
           return getConstantIntValue(bound).value_or(0) < 0;
         });
}

ArrayRef<Trait> forall::getAllTraits() {
  using enum Trait::Role;
  using enum Trait::Topic;
  using enum Trait::Scope;
  static constexpr Trait kTraits[] = {
      {"pack", Subject, "linalg.pack", Geometry, OnOperand, is<linalg::PackOp>},
      {"unpack", Subject, "linalg.unpack", Geometry, OnOperand,
       is<linalg::UnPackOp>},
      {"pad", Subject, "tensor.pad", Wiring, OnOperand, is<tensor::PadOp>},
      {"softmax", Subject, "linalg.softmax", Geometry, OnOperand,
       is<linalg::SoftmaxOp>},
      {"concat", Subject, "tensor.concat", Wiring, InModel,
       is<tensor::ConcatOp>},
      {"convolution", Subject, "a convolution", Wiring, InModel,
       is<linalg::ConvolutionOpInterface>},
      {"matmul", Subject, "a contraction", Wiring, UnderPass | InModel,
       isContraction},
      {"gather", Subject, "a gather", Wiring, InModel, is<tensor::ExtractOp>},
      {"mod-map", Condition, "an indexing map has a mod", Geometry, OnOperand,
       hasMapWith<AffineExprKind::Mod>},
      {"floordiv-map", Condition, "an indexing map has a floordiv", Geometry,
       OnOperand,
       hasMapWith<AffineExprKind::FloorDiv, AffineExprKind::CeilDiv>},
      {"reversed-map", Condition, "an indexing map runs backwards", Geometry,
       OnOperand, hasReversedMap},
      {"reads-init", Condition, "an elementwise op reads its outs operand",
       Wiring, UnderPass, readsInit},
      {"unsigned", Condition, "an operand is extended as unsigned", Wiring,
       UnderPass | InModel, is<arith::ExtUIOp, arith::UIToFPOp>},
      {"index", Condition, "the body uses linalg.index", Geometry, OnOperand,
       usesIndex},
      {"rank-0", Condition, "the op has no loops"},
      {"cast-operand", Condition, "an operand comes from a tensor.cast", Wiring,
       OnOperand, hasCastOperand},
      {"strided-slice", Condition, "a slice is strided", Geometry},
      {"strided-extract", Condition,
       "a strided slice is taken of the loop's result"},
      {"rank-reducing-extract", Condition,
       "a rank-reducing slice is taken of the loop's result"},
      {"rank-reducing", Condition, "a slice is rank-reducing"},
      {"empty-slice", Condition, "a tile is empty", Geometry},
      {"reordered-inserts", Condition,
       "an scf.forall inserts into its outputs out of order"},
      {"several-inserts", Condition, "a loop has several parallel inserts"},
      {"no-inserts", Condition, "a loop inserts nothing"},
      {"zero-trip", Condition, "a loop has no iterations"},
      {"empty-tensor", Condition, "a tensor has no elements"},
      {"foreign-insert", Condition,
       "a loop inserts into another tensor than it carries"},
      {"in-warp", Condition, "a loop inside a warp loop is read by another"},
      {"few-lanes", Condition, "a loop has fewer lanes than a subgroup"},
      {"unmapped", Condition, "a loop has no mapping"},
      {"argument-init", Condition, "a producer's init is a block argument"},
      {"filled-warp-tile", Condition, "a lane loop starts from a fill"},
      {"filled-init", Condition, "a loop starts from a fill"},
      {"other-init", Condition,
       "a forall does not start from the tensor that the scf.for carries"},
      {"carried-operand", Condition,
       "a forall reads the tensor that the scf.for carries"},
      {"varying-bound", Condition,
       "a forall's bound varies with the scf.for around it"},
      {"yields-argument", Condition, "an scf.for yields a block argument"},
      {"side-effect", Condition, "an scf.for also writes to memory"},
      {"global-exchange", Condition,
       "threads exchange data through global memory"},
      {"barrier-region", Condition, "a loop already holds a barrier region"},
      {"tiled-reduction", Condition, "a reduction loop is tiled", Geometry},
      {"init-as-input", Condition, "an op has one tensor as input and as init"},
      {"inserted-whole", Condition,
       "the producer is the source of a parallel insert"},
      {"as-init", Condition,
       "the producer gives the initial value of an output"},
      {"shared-init", Condition, "the producer and the loop share an init"},
      {"used-after", Condition, "the producer is also used after the loop"},
      {"used-twice", Condition, "one result is read twice"},
      {"nested-use", Condition, "the use is inside a branch"},
      {"dim-user", Condition, "the loop asks for the producer's size"},
      {"slice-producer", Condition, "one producer is a slice of another"},
      {"partial-cover", Condition, "the tiles cover only a part of the tensor",
       Geometry},
      {"repeated-read", Condition, "tiles overlap", Geometry},
      {"call", Condition, "the function makes a call", Wiring, UnderPass,
       is<CallOpInterface>},
      {"scaling", Condition, "it uses the scaling algorithm"},
      {"collapse-consumer", Condition, "the loop's result is collapsed"},
      {"extract-consumer", Condition, "a slice is taken of the loop's result"},
      {"tilable-consumer", Condition, "the loop has a tilable consumer"},
      {"op-between", Condition, "an op stands between two loops"},
      {"reshape", Condition, "a tensor is reshaped", Wiring, InModel,
       is<tensor::CollapseShapeOp, tensor::ExpandShapeOp>},
      {"chain", Condition, "producers form a chain"},
      {"lanes", Condition, "a loop is mapped to lanes"},
      {"reduction", LesserCondition, "the consumer is a reduction", Geometry,
       UnderPass, reducesTilableInput},
      {"multi-result", LesserCondition, "an op has several results", Wiring,
       OnOperand, hasSeveralResults},
      {"permuted-map", LesserCondition, "the output is transposed", Geometry},
      {"compound-map", LesserCondition,
       "an indexing map has an offset, a sum or a constant", Geometry,
       OnOperand, hasCompoundMap},
      {"mask-operand", LesserCondition, "a transfer has a mask", Wiring,
       UnderPass, hasMask},
      {"negative-bound", LesserCondition, "a lower bound is negative", Wiring,
       UnderPass, hasNegativeBound},
      {"dynamic-bound", LesserCondition, "a loop bound is dynamic", Wiring,
       UnderPass, hasDynamicBound},
      {"loop-step", LesserCondition, "a loop's step is not 1", Wiring,
       UnderPass, hasOtherStep},
      {"overwrites-read", LesserCondition,
       "loops read and write the same buffer", Wiring, UnderPass,
       overwritesRead},
      {"divided-read", LesserCondition, "a load divides its index", Wiring,
       UnderPass, readsThroughDivision},
      {"transposed-read", LesserCondition,
       "a loop nest reads a buffer transposed", Wiring, UnderPass,
       readsTransposed},
      {"dynamic-shape", LesserCondition, "a size is dynamic", Wiring, InModel,
       hasDynamicOperand},
      {"narrowing", LesserCondition, "floats are narrowed", Wiring, InModel,
       is<arith::TruncFOp>},
      {"inner-parallel", LesserCondition, "the inner loop is made parallel",
       Geometry},
      {"cyclic", LesserCondition, "tiles are dealt out to threads in turn"},
      {"multi-dim-forall", LesserCondition,
       "the forall has several dimensions"},
      {"num-threads", LesserCondition, "it tiles by a number of threads",
       Geometry},
      {"sequential-loop", LesserCondition, "the loop is an scf.for"},
      {"tuned", LesserCondition, "the op has a tuned configuration", Wiring,
       InModel, isTuned},
      {"reduction", Unnamed, "", Geometry, InModel, reduces},
      {"partial-reduction", Unnamed, ""},
      {"producer", Unnamed, ""},
      {"unknown", Unnamed, ""},
      {"tiled-irregular-map", Unnamed, "", Geometry},
      {"unlike-reference", Unnamed, ""},
      {"warps", Unnamed, ""},
  };
  return kTraits;
}

const Trait *forall::findTrait(StringRef name) {
  ArrayRef<Trait> all = getAllTraits();
  const Trait *row = std::ranges::find(all, name, &Trait::name);
  return row == all.end() ? nullptr : row;
}

bool forall::isGeometric(StringRef name) {
  const Trait *trait = findTrait(name);
  return trait ? trait->topic == Trait::Geometry
               : name.ends_with("pack") || name.ends_with("reduction");
}
