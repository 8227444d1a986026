#include "campaign/triage/Traits.h"

#include "campaign/triage/Signature.h"
#include "oracles/AffineFunction.h"
#include "oracles/Memory.h"
#include "targets/Schedule.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace forall;

static constexpr StringRef kTraits[] = {
    "as-init",        "cast-init",      "compound-map",  "cyclic",
    "dynamic-shape",  "empty-slice",    "floordiv-map",  "index",
    "inner-parallel", "mod-map",        "multi-result",  "nested-use",
    "pack",           "pad",            "partial-cover", "permuted-map",
    "rank-0",         "rank-reducing",  "reduction",     "repeated-read",
    "reversed-map",   "scaling",        "several-producers",
    "several-reductions", "softmax",    "strided-slice", "tiled-reduction",
    "unpack",         "used-after",     "used-twice",    "yields-producer"};

ArrayRef<StringRef> forall::getAllTraits() { return kTraits; }

namespace {
class TraitFinder {
public:
  TraitFinder(const Evaluator &evaluator, ModuleOp payload, Operation *step)
      : evaluator(evaluator), payload(payload), step(step) {}
  std::vector<std::string> run();

private:
  SmallVector<Operation *> getOperand(unsigned number) const;
  void add(StringRef trait, bool holds = true);
  void addOp(Operation *op);
  void addRead(OpOperand &use);
  void addUses(ArrayRef<Operation *> producers, Operation *root);
  void addSlices(ArrayRef<Operation *> slices);
  void addTileSizes(Operation *root);
  void addTileAndFuse(Operation *root);
  void addContaining(ArrayRef<Operation *> producers, Operation *loop);
  void addConsumer(Operation *loop, Operation *consumer);

  const Evaluator &evaluator;
  ModuleOp payload;
  Operation *step;
  std::set<std::string> traits;
};
} // namespace

static std::string getMark(unsigned operand) {
  return "fuzz.operand" + std::to_string(operand);
}

/// The payload of one of the step's handles, outermost first.
SmallVector<Operation *> TraitFinder::getOperand(unsigned number) const {
  SmallVector<Operation *> ops;
  payload->walk<WalkOrder::PreOrder>([&, mark = getMark(number)](Operation *op) {
    if (op->hasAttr(mark))
      ops.push_back(op);
  });
  return ops;
}

void TraitFinder::add(StringRef trait, bool holds) {
  if (holds)
    traits.insert(trait.str());
}

static bool hasKind(AffineExpr expr, AffineExprKind kind) {
  bool found = false;
  expr.walk([&](AffineExpr part) { found |= part.getKind() == kind; });
  return found;
}

static AffineFunction compile(AffineMap map, AffineExpr expr) {
  return {expr, map.getNumDims(), map.getNumInputs()};
}

void TraitFinder::addOp(Operation *op) {
  add("pack", isa<linalg::PackOp>(op));
  add("unpack", isa<linalg::UnPackOp>(op));
  add("pad", isa<tensor::PadOp>(op));
  add("softmax", isa<linalg::SoftmaxOp>(op));
  add("multi-result", op->getNumResults() > 1);
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured)
    return;
  add("index", !structured.getBlock()->getOps<linalg::IndexOp>().empty());
  add("rank-0", structured.getNumLoops() == 0);
  for (AffineMap map : structured.getIndexingMapsArray()) {
    for (AffineExpr expr : map.getResults()) {
      AffineFunction function = compile(map, expr);
      add("mod-map", hasKind(expr, AffineExprKind::Mod));
      add("floordiv-map", hasKind(expr, AffineExprKind::FloorDiv) ||
                              hasKind(expr, AffineExprKind::CeilDiv));
      add("reversed-map", function.isLinear() &&
                              llvm::any_of(function.coefficients,
                                           [](int64_t factor) { return factor < 0; }));
    }
  }
}

/// How the tiles of an op may cover the operand `use`.
void TraitFinder::addRead(OpOperand &use) {
  Operation *user = use.getOwner();
  auto style = dyn_cast<DestinationStyleOpInterface>(user);
  add("as-init", style && style.isDpsInit(&use));
  auto structured = dyn_cast<linalg::LinalgOp>(user);
  if (!structured)
    return;
  AffineMap map = structured.getMatchingIndexingMap(&use);
  if (!map.isProjectedPermutation())
    add("partial-cover");
  add("repeated-read", !map.isPermutation());
}

/// What else uses `producers`, which are fused towards `root`.
void TraitFinder::addUses(ArrayRef<Operation *> producers, Operation *root) {
  for (Operation *producer : producers) {
    addOp(producer);
    unsigned numInside = 0;
    for (OpOperand &use : producer->getUses()) {
      Operation *user = use.getOwner();
      if (isa<tensor::DimOp>(user) && !root->isAncestor(user))
        add("dynamic-shape");
      else if (user == root || llvm::is_contained(producers, user))
        addRead(use), ++numInside;
      else if (root->isAncestor(user))
        numInside += !isa<tensor::DimOp>(user);
      else
        add("used-after");
    }
    add("used-twice", numInside > 1);
  }
}

/// Runs the payload to see how `slices` cover what they are slices of.
void TraitFinder::addSlices(ArrayRef<Operation *> slices) {
  for (Operation *op : slices) {
    auto slice = cast<OffsetSizeAndStrideOpInterface>(op);
    Value part = isa<tensor::ExtractSliceOp>(op) ? op->getResult(0) : op->getOperand(0);
    add("strided-slice", !slice.hasUnitStride());
    add("rank-reducing", size_t(cast<ShapedType>(part.getType()).getRank()) <
                             slice.getStaticSizes().size());
  }
  DenseMap<Operation *, std::vector<bool>> covered;
  RunOptions options{evaluator.getOptions().limits};
  options.onSlice = [&](Operation *op, const View &whole, const View &part) {
    if (!llvm::is_contained(slices, op))
      return;
    std::vector<bool> &cells = covered[op];
    cells.resize(std::max(cells.size(), whole.buffer->cells.size()));
    add("empty-slice", part.empty());
    forEachPoint(part.sizes, [&](ArrayRef<int64_t> point) {
      add("repeated-read", cells[part.locate(point)]);
      cells[part.locate(point)] = true;
    });
  };
  SmallVector<func::FuncOp> functions = getEntryPoints(payload);
  for (const auto &[name, reference] : evaluator.getReferences())
    for (func::FuncOp function : functions)
      if (!slices.empty() && function.getName() == name &&
          function.getNumArguments() == reference.arguments.size())
        Interpreter(function).run(reference.arguments, options);
  for (auto &[op, cells] : covered)
    add("partial-cover", llvm::is_contained(cells, false));
}

void TraitFinder::addTileSizes(Operation *root) {
  SmallVector<int64_t> sizes;
  for (StringRef name : {"static_tile_sizes", "static_sizes", "tile_sizes"}) {
    if (auto dense = step->getAttrOfType<DenseI64ArrayAttr>(name))
      llvm::append_range(sizes, dense.asArrayRef());
    if (auto list = step->getAttrOfType<ArrayAttr>(name))
      for (auto size : list.getAsRange<IntegerAttr>())
        sizes.push_back(size.getInt());
  }
  if (auto tileable = dyn_cast<TilingInterface>(root))
    for (auto [size, kind] : llvm::zip(sizes, tileable.getLoopIteratorTypes()))
      add("tiled-reduction", size && kind == utils::IteratorType::reduction);
}

void TraitFinder::addTileAndFuse(Operation *root) {
  llvm::SetVector<Operation *> fused;
  fused.insert(root);
  for (size_t i = 0; i < fused.size(); ++i)
    for (Value operand : fused[i]->getOperands())
      if (isa_and_nonnull<TilingInterface>(operand.getDefiningOp()))
        fused.insert(operand.getDefiningOp());
  addOp(root);
  addTileSizes(root);
  addUses(fused.getArrayRef().drop_front(), root);
  // Only a step that yields its producers cares what else uses them.
  if (!step->getName().getStringRef().ends_with("fuse_and_yield"))
    traits.erase("used-after");
}

void TraitFinder::addContaining(ArrayRef<Operation *> producers, Operation *loop) {
  add("several-producers", producers.size() > 1);
  addUses(producers, loop);
  SmallVector<Operation *> slices;
  for (Operation *producer : producers) {
    for (OpOperand &use : producer->getUses()) {
      Value source = use.get();
      if (auto carrier = dyn_cast<LoopLikeOpInterface>(use.getOwner());
          carrier == loop && carrier.getTiedLoopRegionIterArg(&use)) {
        add("as-init");
        source = carrier.getTiedLoopRegionIterArg(&use);
      }
      for (Operation *user : source.getUsers()) {
        if (!isa<tensor::ExtractSliceOp>(user) || !loop->isAncestor(user))
          continue;
        slices.push_back(user);
        add("nested-use", isa<scf::IfOp>(user->getParentOp()));
      }
    }
  }
  addSlices(slices);
}

void TraitFinder::addConsumer(Operation *loop, Operation *consumer) {
  addOp(consumer);
  // The verifier has nothing against these in a consumer's other operands.
  if (auto structured = dyn_cast<linalg::LinalgOp>(consumer))
    add("reduction", structured.getNumReductionLoops() > 0);
  unsigned numUses = 0;
  for (OpOperand &use : consumer->getOpOperands()) {
    if (use.get().getDefiningOp() != loop)
      continue;
    ++numUses;
    auto style = dyn_cast<DestinationStyleOpInterface>(consumer);
    add("as-init", style && style.isDpsInit(&use));
    if (auto structured = dyn_cast<linalg::LinalgOp>(consumer))
      add("compound-map", !structured.getMatchingIndexingMap(&use).isProjectedPermutation());
  }
  add("used-twice", numUses > 1);
  SmallVector<Operation *> inserts;
  loop->walk([&](Operation *op) {
    if (isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(op))
      inserts.push_back(op);
  });
  addSlices(inserts);
}

std::vector<std::string> TraitFinder::run() {
  std::string kind = step ? getStepKind(getStepName(step)) : "";
  SmallVector<Operation *> first = getOperand(0), second = getOperand(1);
  if (StringRef(kind).starts_with("fault ")) {
    // The fault is the cause, whatever the program.
  } else if (kind == "fuse-into-containing" && !second.empty()) {
    addContaining(first, second.front());
  } else if (kind == "fuse-consumer" && !second.empty()) {
    bool bySlice = first.empty() || !isa<TilingInterface>(first.front());
    for (Operation *user : second.front()->getUsers())
      if (bySlice ? isa<TilingInterface>(user) : user == first.front())
        addConsumer(second.front(), user);
  } else if (kind == "tile-and-fuse") {
    llvm::for_each(first, [&](Operation *root) { addTileAndFuse(root); });
  } else if (kind == "tile") {
    llvm::for_each(first, [&](Operation *root) { addOp(root); });
  } else if (kind == "tile-reduction" || kind == "split-reduction") {
    for (auto root : llvm::make_filter_range(first, llvm::IsaPred<linalg::LinalgOp>)) {
      addOp(root);
      auto structured = cast<linalg::LinalgOp>(root);
      add("several-reductions", structured.getNumReductionLoops() > 1);
      for (AffineMap map : structured.getIndexingMapsArray())
        add("compound-map", !map.isProjectedPermutation());
      for (OpOperand &init : structured.getDpsInitsMutable())
        add("permuted-map", !llvm::is_sorted(
                                structured.getMatchingIndexingMap(&init).getResults(),
                                [](AffineExpr a, AffineExpr b) {
                                  auto x = dyn_cast<AffineDimExpr>(a), y = dyn_cast<AffineDimExpr>(b);
                                  return x && y && x.getPosition() < y.getPosition();
                                }));
    }
    add("scaling", step->hasAttr("use_scaling_algorithm"));
    add("inner-parallel", step->hasAttr("inner_parallel"));
    auto isSet = [&](StringRef name) {
      auto list = step->getAttrOfType<DenseI64ArrayAttr>(name);
      return list && !list.empty();
    };
    add("cyclic", isSet("num_threads") && isSet("tile_sizes"));
  } else {
    payload->walk([&](Operation *op) {
      if (isa<TilingInterface, LoopLikeOpInterface>(op))
        addOp(op);
      if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
        for (Value init : loop.getInits())
          add("cast-init", init.getDefiningOp<tensor::CastOp>());
    });
  }
  return {traits.begin(), traits.end()};
}

std::vector<std::string> forall::findTraits(const Evaluator &evaluator,
                                            unsigned number) {
  OwningOpRef<ModuleOp> whole = evaluator.cloneUpTo(UINT_MAX);
  SmallVector<Operation *> steps = getSteps(*whole);
  if (!evaluator.getOptions().pipeline.empty() || number >= steps.size())
    return TraitFinder(evaluator, *whole, nullptr).run();

  // Run the schedule up to the step, and mark what its handles hold.
  OwningOpRef<ModuleOp> marking = whole->clone();
  Operation *step = getSteps(*marking)[number];
  OpBuilder builder(step);
  unsigned numMarks = 0;
  for (OpOperand &handle : step->getOpOperands())
    if (isa<transform::TransformHandleTypeInterface>(handle.get().getType())) {
      transform::AnnotateOp::create(builder, step->getLoc(), handle.get(),
                                    getMark(std::min(handle.getOperandNumber(), 1U)),
                                    Value());
      ++numMarks;
    }
  keepSteps(*marking, number + numMarks);
  Transformed before = applyLinked(std::move(marking), "");
  if (before.stop)
    return {};
  return TraitFinder(evaluator, *before.module, steps[number]).run();
}
