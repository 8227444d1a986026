// Edits of structured ops, and of scalar code. None changes how a reduction
// combines its terms to something that must not be reordered.

#include "sources/mutation/Layers.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

static bool isNumeric(Value value) {
  return value.getType().isSignlessIntOrFloat();
}

/// A structured op on numbers that `accepts` takes, as a `linalg.generic`. Null
/// if there is none.
static linalg::GenericOp
pickGeneric(Mutant &m, function_ref<bool(linalg::LinalgOp)> accepts) {
  auto op = m.pickOp<linalg::LinalgOp>([&](linalg::LinalgOp own) {
    return llvm::all_of(own.getBlock()->getArguments(), isNumeric) &&
           !isa<linalg::MapOp>(own) && accepts(own);
  });
  if (!op || isa<linalg::GenericOp>(op))
    return cast_if_present<linalg::GenericOp>(op.getOperation());
  IRRewriter rewriter(op);
  op->removeDiscardableAttr(
      linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
  DictionaryAttr marks = op->getDiscardableAttrDictionary();
  FailureOr<linalg::GenericOp> generic =
      linalg::generalizeNamedOp(rewriter, op);
  if (failed(generic))
    return nullptr;
  (*generic)->setDiscardableAttrs(marks);
  return *generic;
}

/// Adds what `makeTerm` gives to the first input of the body, or if there is
/// none, to what the body yields.
static void addTerm(Mutant &m, linalg::GenericOp op,
                    function_ref<Value()> makeTerm) {
  Block &body = *op.getBody();
  bool hasInput = op.getNumDpsInputs() && !body.getArgument(0).use_empty();
  OpOperand &yielded = body.getTerminator()->getOpOperand(0);
  Value base = hasInput ? body.getArgument(0) : yielded.get();
  m.builder.setInsertionPoint(hasInput ? &body.front() : &body.back());
  Value sum = createSum(m, base, makeTerm());
  if (hasInput)
    base.replaceAllUsesExcept(sum, sum.getDefiningOp());
  else
    yielded.set(sum);
}

static bool takesTerm(linalg::LinalgOp op) {
  return op.getNumLoops() && op.getNumDpsInits() &&
         (!op.getNumReductionLoops() ||
          (op.getNumDpsInputs() && !op.getBlock()->getArgument(0).use_empty()));
}

bool mutation::useIndex(Mutant &m) {
  linalg::GenericOp op = pickGeneric(m, takesTerm);
  if (op)
    addTerm(m, op, [&] {
      Value index =
          linalg::IndexOp::create(m.builder, m.choices.below(op.getNumLoops()));
      return arith::IndexCastOp::create(m.builder, m.builder.getI32Type(),
                                        index);
    });
  return op;
}

bool mutation::addGather(Mutant &m) {
  linalg::GenericOp op = pickGeneric(m, takesTerm);
  if (!op)
    return false;
  // An op that also takes the table as an input uses its producer in two ways.
  auto inputs = llvm::filter_to_vector(op.getInputs(), isLayerInput);
  Value table = !inputs.empty() && m.choices.chance(50)
                    ? m.choices.pick(inputs)
                    : m.pickValue(op, isLayerInput);
  constexpr int64_t kTableSize = 3;
  if (!table)
    table = m.addArgument(
        RankedTensorType::get({kTableSize}, m.builder.getI32Type()));
  addTerm(m, op, [&] { return createLookup(m, table, op.getNumLoops()); });
  return true;
}

/// `init`, or a new argument in its place if it has no contents.
static Value withContents(Mutant &m, Value init) {
  return init.getDefiningOp<tensor::EmptyOp>() &&
                 cast<ShapedType>(init.getType()).hasStaticShape()
             ? m.addArgument(init.getType())
             : init;
}

bool mutation::readInit(Mutant &m) {
  linalg::GenericOp op = pickGeneric(m, [](linalg::LinalgOp own) {
    return own.getNumDpsInits() && !own.getNumReductionLoops() &&
           !own.payloadUsesValueFromOperand(own.getDpsInitOperand(0));
  });
  if (!op)
    return false;
  OpOperand *init = op.getDpsInitOperand(0);
  init->set(withContents(m, init->get()));
  OpOperand *yielded = op.getMatchingYieldValue(init);
  m.builder.setInsertionPoint(yielded->getOwner());
  yielded->set(createSum(m, yielded->get(), op.getMatchingBlockArgument(init)));
  return true;
}

bool mutation::addResult(Mutant &m) {
  linalg::GenericOp op = pickGeneric(m, [&](linalg::LinalgOp own) {
    return own->getNumResults() && own->getBlock() == &m.getBody();
  });
  if (!op)
    return false;
  OpOperand *first = op.getDpsInitOperand(0);
  Value init = first->get();
  AffineMap map = op.getMatchingIndexingMap(first);
  if (auto type = cast<ShapedType>(init.getType()); type.hasStaticShape()) {
    SmallVector<int64_t> order = m.choices.permutation(type.getRank());
    map = map.getSubMap(llvm::to_vector_of<unsigned>(order));
    init = m.addArgument(type.clone(applyPermutation(type.getShape(), order)));
  }
  Block &body = *op.getBody();
  Value old = body.addArgument(getElementTypeOrSelf(init), op.getLoc());
  Value term = body.getArgument(0);
  m.builder.setInsertionPoint(&body.back());
  term = convert(m, term, old.getType());
  body.back().insertOperands(body.back().getNumOperands(),
                             op.getNumReductionLoops()
                                 ? createSum(m, old, term)
                                 : createSum(m, term, term));
  op.getOutputsMutable().append(init);
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  maps.push_back(map);
  op.setIndexingMapsAttr(m.builder.getAffineMapArrayAttr(maps));

  m.builder.setInsertionPoint(op);
  OperationState state(op.getLoc(), op->getName(), op->getOperands(),
                       op.getOutputs().getTypes(), op->getAttrs());
  state.addRegion()->takeBody(op.getRegion());
  Operation *wider = m.builder.create(state);
  op->replaceAllUsesWith(wider->getResults().drop_back());
  op->erase();
  if (m.choices.chance(75))
    m.returnToo(wider->getResults().back());
  return true;
}

bool mutation::changeIndexingMap(Mutant &m) {
  auto hasShape = [](Value value) {
    auto type = dyn_cast<ShapedType>(value.getType());
    return type && type.getRank() && !llvm::is_contained(type.getShape(), 0);
  };
  linalg::GenericOp op = pickGeneric(m, [&](linalg::LinalgOp own) {
    return llvm::any_of(own.getDpsInputs(), hasShape);
  });
  if (!op)
    return false;
  OpOperand *input = m.choices.pick(
      llvm::filter_to_vector(op.getDpsInputOperands(), [&](OpOperand *use) {
        return hasShape(use->get());
      }));
  auto type = cast<ShapedType>(input->get().getType());
  SmallVector<int64_t> shape(type.getShape());
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  AffineMap &map = maps[input->getOperandNumber()];
  SmallVector<AffineExpr> results(map.getResults());
  size_t dim = m.choices.below(shape.size());
  size_t other = m.choices.below(shape.size());
  AffineExpr &index = results[dim];
  int64_t &size = shape[dim];
  // The first kinds read the same operand, and the others a new one.
  unsigned ifStatic = ShapedType::isStatic(size) ? 2 : 0;
  switch (m.choices.weighted({ifStatic, ifStatic, ifStatic, ifStatic,
                              dim == other ? 0U : 6U, ifStatic, ifStatic, 6})) {
  case 0:
    index = size - 1 - index;
    break;
  case 1:
    index = (index + 1) % size;
    break;
  case 2:
    index = index.floorDiv(2);
    break;
  case 3:
    index = m.builder.getAffineConstantExpr(m.choices.below(size));
    break;
  case 4:
    std::swap(index, results[other]);
    std::swap(size, shape[other]);
    break;
  case 5:
    index = index + 1;
    ++size;
    break;
  case 6:
    index = index * 2;
    size *= 2;
    break;
  default:
    results.erase(results.begin() + dim);
    shape.erase(shape.begin() + dim);
  }
  if (ArrayRef(shape) != type.getShape())
    input->set(
        m.addArgument(isa<MemRefType>(type)
                          ? Type(MemRefType::get(shape, type.getElementType()))
                          : Type(type.clone(shape))));
  map = AffineMap::get(map.getNumDims(), map.getNumSymbols(), results,
                       map.getContext());
  op.setIndexingMapsAttr(m.builder.getAffineMapArrayAttr(maps));
  return true;
}

/// Ops that can stand for each other. A reduction may use any of a group.
static ArrayRef<StringRef> getRelatives(Operation *op) {
  static const std::vector<StringRef> kGroups[] = {
      {"arith.addi", "arith.muli", "arith.andi", "arith.ori", "arith.xori",
       "arith.maxsi", "arith.maxui", "arith.minsi", "arith.minui"},
      {"arith.addf", "arith.mulf", "arith.maximumf", "arith.minimumf"},
      {"arith.extsi", "arith.extui"},
      {"arith.sitofp", "arith.uitofp"},
      {"arith.divsi", "arith.remsi", "arith.floordivsi", "arith.ceildivsi"}};
  for (ArrayRef<StringRef> group : kGroups)
    if (llvm::is_contained(group, op->getName().getStringRef()))
      return group;
  return {};
}

/// Whether `op` may be the combiner of a reduction.
static bool mayCombine(Operation *op) {
  auto parent = dyn_cast<linalg::LinalgOp>(op->getParentOp());
  return !parent || parent.getNumReductionLoops();
}

bool mutation::swapOp(Mutant &m) {
  // The body of a named op is not printed, and would come back as it was.
  Operation *op = m.pickOp([](Operation *own) {
    Operation *parent = own->getParentOp();
    return !getRelatives(own).empty() && !own->getResultTypes()[0].isIndex() &&
           (!isa<linalg::LinalgOp>(parent) ||
            isa<linalg::GenericOp, linalg::ReduceOp, linalg::MapOp>(parent));
  });
  if (auto product = m.pickOp<linalg::MatmulOp>();
      product && (!op || m.choices.chance(30))) {
    product.setCast(product.getCast() == linalg::TypeFn::cast_signed
                        ? linalg::TypeFn::cast_unsigned
                        : linalg::TypeFn::cast_signed);
    return true;
  }
  if (!op)
    return false;
  ArrayRef<StringRef> relatives = getRelatives(op);
  StringRef name = m.choices.pick(relatives);
  SmallVector<Value> operands(op->getOperands());
  if (!mayCombine(op) && relatives[0].contains("add") && m.choices.chance(30))
    name = relatives[0] == "arith.addi" ? "arith.subi" : "arith.subf";
  if (m.choices.chance(30))
    std::ranges::reverse(operands);
  m.builder.setInsertionPoint(op);
  op->replaceAllUsesWith(m.builder.create(op->getLoc(),
                                          m.builder.getStringAttr(name),
                                          operands, op->getResultTypes()));
  op->erase();
  return true;
}
