#include "triage/Traits.h"

#include "core/Operations.h"
#include "oracles/interpreter/AffineFunction.h"
#include "oracles/interpreter/Memory.h"
#include "oracles/trials/entry/Runnable.h"
#include "oracles/trials/entry/Scalable.h"
#include "sources/Functions.h"
#include "targets/Schedule.h"
#include "triage/Signature.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace forall;

namespace {
class TraitFinder {
public:
  TraitFinder(const CaseRunner &runner, ModuleOp payload, Operation *step)
      : runner(runner), payload(payload), step(step) {}
  std::vector<std::string> run(StringRef kind);

private:
  SmallVector<Operation *> getOperand(unsigned number) const;
  bool hasList(StringRef attribute) const;
  ArrayRef<Tensor> getArguments() const;
  void add(StringRef trait, bool holds = true);
  /// Adds each trait of the table that is tested in `scope`, and that `op` has.
  void addOp(Operation *op, Trait::Scope scope = Trait::OnOperand);
  void addSliceOp(Operation *op);
  void addRead(OpOperand &use);
  void addUses(ArrayRef<Operation *> producers, Operation *root);
  void addSlices(ArrayRef<Operation *> slices);
  void addCover(ModuleOp program, ArrayRef<Operation *> slices);
  void addSharedWrites();
  void addTileSizes(Operation *root);
  void addTileAndFuse(Operation *root);
  void addContaining(ArrayRef<Operation *> producers, Operation *loop);
  void addConsumer(Operation *loop, Operation *consumer);
  void addReduction(linalg::LinalgOp root);

  const CaseRunner &runner;
  ModuleOp payload;
  Operation *step;
  std::set<std::string> traits;
};
} // namespace

/// The payload of one of the step's handles, outermost first.
SmallVector<Operation *> TraitFinder::getOperand(unsigned number) const {
  SmallVector<Operation *> ops;
  payload->walk<WalkOrder::PreOrder>(
      [&, mark = getOperandMark(number)](Operation *op) {
        if (op->hasAttr(mark))
          ops.push_back(op);
      });
  return ops;
}

void TraitFinder::add(StringRef trait, bool holds) {
  if (holds)
    traits.insert(trait.str());
}

bool TraitFinder::hasList(StringRef name) const {
  auto list = step ? step->getAttrOfType<DenseI64ArrayAttr>(name) : nullptr;
  return list && !list.empty();
}

ArrayRef<Tensor> TraitFinder::getArguments() const {
  if (!runner.hasRun())
    return {};
  return runner.getReferences().front().second.arguments;
}

static AffineFunction compile(AffineMap map, AffineExpr expr) {
  return {expr, map.getNumDims(), map.getNumInputs()};
}

void TraitFinder::addSliceOp(Operation *op) {
  auto slice = cast<OffsetSizeAndStrideOpInterface>(op);
  Value part =
      isa<tensor::ExtractSliceOp>(op) ? op->getResult(0) : op->getOperand(0);
  auto type = dyn_cast<RankedTensorType>(part.getType());
  add("strided-slice", !slice.hasUnitStride());
  add("rank-reducing",
      type && size_t(type.getRank()) < slice.getStaticSizes().size());
}

/// Whether `op` inserts into a later output of its loop than the next op does.
static bool isOutOfOrder(Operation *op) {
  auto getOutput = [](Operation *op) {
    auto insert = dyn_cast_if_present<tensor::ParallelInsertSliceOp>(op);
    return insert ? dyn_cast<BlockArgument>(insert.getDest()) : nullptr;
  };
  BlockArgument own = getOutput(op);
  BlockArgument next = own ? getOutput(op->getNextNode()) : nullptr;
  return next && own.getArgNumber() > next.getArgNumber();
}

/// Whether `op` is an `scf.for` that yields an insert into some other tensor
/// than the one that it carries in that place.
static bool yieldsAnotherTensor(Operation *op) {
  auto loop = dyn_cast<scf::ForOp>(op);
  return loop && llvm::any_of(loop.getRegionIterArgs(), [&](BlockArgument own) {
           auto insert = loop.getTiedLoopYieldedValue(own)
                             ->get()
                             .getDefiningOp<tensor::InsertSliceOp>();
           return insert && insert.getDest() != own;
         });
}

void TraitFinder::addOp(Operation *op, Trait::Scope scope) {
  for (const Trait &trait : getAllTraits())
    add(trait.name, (trait.scopes & scope) && trait.holdsFor(op));
}

/// Whether the name of `op` tells one program from most others.
static bool isNotable(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return !isExit(op) && name.contains('.') &&
         !name.starts_with("iree_tensor_ext.dispatch.") &&
         !llvm::is_contained(
             {"arith", "builtin", "func", "hal", "index", "ub", "util"},
             op->getName().getDialectNamespace()) &&
         !llvm::is_contained({"affine.apply", "affine.load", "affine.store",
                              "linalg.index", "memref.dim", "memref.load",
                              "memref.store", "tensor.dim", "tensor.empty",
                              "tensor.parallel_insert_slice"},
                             op->getName().getStringRef());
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
  // Tiles along a loop that the operand lacks all read the same part. For an
  // init, that is the reduction itself.
  for (unsigned loop = 0;
       loop < map.getNumDims() && !structured.isDpsInit(&use); ++loop)
    add("repeated-read", !map.isFunctionOfDim(loop));
  for (AffineExpr expr : map.getResults()) {
    AffineFunction function = compile(map, expr);
    size_t numLoops = map.getNumDims() - llvm::count(function.coefficients, 0);
    add("repeated-read", !function.isLinear() || numLoops > 1);
    add("partial-cover",
        function.isLinear() && (numLoops == 0 || function.constant > 0 ||
                                *llvm::max_element(function.coefficients) > 1));
    add("partial-cover", llvm::count(map.getResults(), expr) > 1);
  }
}

/// What else uses `producers`, which are fused towards `root`.
void TraitFinder::addUses(ArrayRef<Operation *> producers, Operation *root) {
  for (Operation *producer : producers) {
    addOp(producer);
    unsigned numInside = 0;
    for (OpOperand &use : producer->getUses()) {
      Operation *user = use.getOwner();
      bool isFused = user == root || llvm::is_contained(producers, user);
      if (isFused)
        addRead(use);
      if (isa<tensor::DimOp>(user))
        add("dim-user", root->isAncestor(user));
      else if (isFused || root->isAncestor(user))
        ++numInside;
      else
        add("used-after");
    }
    add("used-twice", numInside > 1);
  }
}

void TraitFinder::addSlices(ArrayRef<Operation *> slices) {
  for (Operation *slice : slices)
    addSliceOp(slice);
  addCover(payload, slices);
}

/// How the writes of IREE's `pcf` loops cover their results.
void TraitFinder::addSharedWrites() {
  DenseSet<Location> places;
  for (Operation *loop : listNamed(payload, "pcf.loop")) {
    SmallVector<Operation *> writes = listNamed(loop, "pcf.write_slice");
    add("partial-cover", writes.size() < loop->getNumResults());
    for (Operation *write : writes)
      places.insert(write->getLoc());
  }
  if (places.empty())
    return;
  // To be run, each write becomes a copy into a subview.
  OwningOpRef<ModuleOp> runnable = payload.clone();
  makeRunnable(*runnable, nullptr, kVectorScales[0]);
  SmallVector<Operation *> slices;
  runnable->walk([&](memref::SubViewOp slice) {
    if (places.contains(slice.getLoc()))
      slices.push_back(slice);
  });
  addCover(*runnable, slices);
}

/// Runs `program` to see how `slices` cover what they are slices of.
void TraitFinder::addCover(ModuleOp program, ArrayRef<Operation *> slices) {
  DenseMap<Operation *, std::vector<bool>> covered;
  if (!runner.hasRun())
    return;
  RunOptions options{runner.getOptions().limits};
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
  for (auto [reference, function] :
       llvm::zip_equal(llvm::make_second_range(runner.getReferences()),
                       runner.getOriginal().findCounterparts(program)))
    if (function && !slices.empty())
      Interpreter(function).run(reference.arguments, options);
  // A slice that is never taken covers nothing.
  for (Operation *slice : slices)
    add("partial-cover",
        !covered.contains(slice) || llvm::is_contained(covered[slice], false));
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
      add("tiled-reduction", size && kind == utils::IteratorType::reduction &&
                                 traits.contains("as-init"));
  auto toForall = step->getAttrOfType<BoolAttr>("use_forall");
  add("multi-dim-forall", toForall && toForall.getValue() &&
                              sizes.size() - llvm::count(sizes, 0) > 1);
}

void TraitFinder::addTileAndFuse(Operation *root) {
  llvm::SetVector<Operation *> fused;
  fused.insert(root);
  for (size_t i = 0; i < fused.size(); ++i)
    for (Value operand : fused[i]->getOperands())
      if (Operation *source = operand.getDefiningOp();
          isa_and_nonnull<TilingInterface, tensor::CastOp>(source) ||
          // The clean-up moves a tile's slice past these.
          (step->hasAttr("apply_cleanup") &&
           isa_and_nonnull<tensor::ExtractSliceOp, tensor::ExpandShapeOp,
                           tensor::CollapseShapeOp>(source)))
        fused.insert(source);
  addOp(root);
  addUses(fused.getArrayRef().drop_front(), root);
  addTileSizes(root);
  add("partial-reduction",
      step->getName().getStringRef().ends_with("partial_reduction"));
  // Only a step that yields its producers cares what else uses them.
  if (StringRef name = step->getName().getStringRef();
      !name.ends_with("fuse_and_yield") && !name.ends_with("partial_reduction"))
    traits.erase("used-after");
}

void TraitFinder::addContaining(ArrayRef<Operation *> producers,
                                Operation *loop) {
  // A tiled pad puts its source's slice in a branch, and asks for its sizes.
  for (Operation *producer : producers)
    if (auto pad = dyn_cast<tensor::PadOp>(producer);
        pad && llvm::is_contained(producers, pad.getSource().getDefiningOp())) {
      add("nested-use");
      add("dim-user");
    }
  // A slice is cloned into the loop, and its source is then fused through it.
  for (Operation *producer : producers)
    if (auto slice = dyn_cast<tensor::ExtractSliceOp>(producer);
        slice &&
        llvm::is_contained(producers, slice.getSource().getDefiningOp())) {
      add("slice-producer");
      addSliceOp(slice);
      add("partial-cover", slice.getType() != slice.getSourceType());
      add("repeated-read");
    }
  add("sequential-loop", isa<scf::ForOp>(loop));
  addUses(producers, loop);
  SmallVector<Operation *> slices;
  for (Operation *producer : producers) {
    if (auto style = dyn_cast<DestinationStyleOpInterface>(producer))
      for (Value init : style.getDpsInits()) {
        add("init-as-input", llvm::is_contained(style.getDpsInputs(), init));
        add("shared-init", llvm::any_of(init.getUsers(), [&](Operation *user) {
              return user == loop ||
                     (isa<tensor::ExtractSliceOp>(user) &&
                      loop->isAncestor(user) && traits.contains("used-after"));
            }));
      }

    for (OpOperand &use : producer->getUses()) {
      add("inserted-whole", isa<tensor::ParallelInsertSliceOp>(use.getOwner()));
      Value source = use.get();

      if (auto carrier = dyn_cast<LoopLikeOpInterface>(use.getOwner());
          carrier == loop && carrier.getTiedLoopRegionIterArg(&use)) {
        add("as-init");
        source = carrier.getTiedLoopRegionIterArg(&use);
      }
      for (Operation *user : source.getUsers()) {
        if (!isa<tensor::ExtractSliceOp>(user) || !loop->isAncestor(user))
          continue;
        if (!llvm::is_contained(slices, user))
          slices.push_back(user);
        add("nested-use", isa<scf::IfOp>(user->getParentOp()));
      }
    }
  }
  add("used-twice", slices.size() > producers.size());
  addSlices(slices);
}

void TraitFinder::addConsumer(Operation *loop, Operation *consumer) {
  addOp(consumer);
  if (auto structured = dyn_cast<linalg::LinalgOp>(consumer))
    add("reduction", structured.getNumReductionLoops() > 0);
  unsigned numUses = 0;
  for (OpOperand &use : consumer->getOpOperands()) {
    if (use.get().getDefiningOp() != loop)
      continue;
    ++numUses;
    auto style = dyn_cast<DestinationStyleOpInterface>(consumer);
    add("as-init", style && style.isDpsInit(&use));
  }
  add("used-twice", numUses > 1);
  SmallVector<Operation *> inserts;
  loop->walk([&](Operation *op) {
    if (isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(op))
      inserts.push_back(op);
    add("foreign-insert", yieldsAnotherTensor(op));
  });
  addSlices(inserts);
}

void TraitFinder::addReduction(linalg::LinalgOp root) {
  addOp(root);
  // Splitting makes no tiles, and treats all such maps alike.
  if (step->hasAttr("split_factor"))
    for (const char *trait : {"mod-map", "floordiv-map", "reversed-map"})
      traits.erase(trait);
  for (OpOperand &init : root.getDpsInitsMutable()) {
    AffineMap map = compressUnusedDims(root.getMatchingIndexingMap(&init));
    add("permuted-map", !map.isIdentity());
  }
  add("dynamic-shape",
      step->hasAttr("split_factor") && hasDynamicOperand(root));
  add("scaling", step->hasAttr("use_scaling_algorithm"));
  add("inner-parallel", step->hasAttr("inner_parallel"));
  add("cyclic", hasList("num_threads") && hasList("tile_sizes"));
}

std::vector<std::string> TraitFinder::run(StringRef kind) {
  SmallVector<Operation *> first = getOperand(0), second = getOperand(1);
  add("num-threads", hasList("num_threads") || hasList("static_num_threads"));
  if (kind.starts_with("tile"))
    add("empty-tensor", llvm::any_of(getArguments(), [](const Tensor &own) {
          return countElements(own.shape) == 0;
        }));
  if (kind.starts_with("fault ")) {
    // The fault is the cause, whatever the program.
  } else if (kind == "fuse-into-containing" && !second.empty()) {
    addContaining(first, second.front());
  } else if (kind == "fuse-consumer" && !second.empty()) {
    bool bySlice = first.empty() || !isa<TilingInterface>(first.front());
    for (Operation *user : second.front()->getUsers())
      if (bySlice ? isa<TilingInterface>(user) : user == first.front())
        addConsumer(second.front(), user);
  } else if (kind == "fuse-forall" ||
             (kind.starts_with("iree-") && kind != kIreeCompile)) {
    SmallVector<Operation *> inserts;
    payload->walk(
        [&](tensor::ParallelInsertSliceOp op) { inserts.push_back(op); });
    addSlices(inserts);
    // A loop inside another writes the same cells again.
    traits.erase("repeated-read");
    payload->walk([&](scf::ForallOp loop) {
      add("zero-trip", hasNoIterations(loop, getArguments()));
    });
    findLoopTraits(payload,
                   [&](StringRef trait, bool holds) { add(trait, holds); });
  } else if (kind == "tile-and-fuse") {
    llvm::for_each(first, [&](Operation *root) { addTileAndFuse(root); });
  } else if (kind == "tile") {
    for (Operation *root : first) {
      addOp(root);
      if (auto tileable = dyn_cast<TilingInterface>(root))
        add("rank-0", tileable.getLoopIteratorTypes().empty());
    }
  } else if (kind == "tile-reduction" || kind == "split-reduction") {
    for (Operation *root : first)
      if (auto structured = dyn_cast<linalg::LinalgOp>(root))
        addReduction(structured);
  } else {
    payload->walk([&](Operation *op) {
      if (isa<TilingInterface, LoopLikeOpInterface>(op))
        addOp(op);
      if (isa<OffsetSizeAndStrideOpInterface>(op))
        addSliceOp(op);
      add("reordered-inserts", isOutOfOrder(op));
      add("zero-trip", hasNoIterations(op, getArguments()));
      if (kind == kIreeCompile) {
        addOp(op, Trait::InModel);
      } else if (kind !=
                 "fuse-sibling") { // It moves loops, whatever they hold.
        addOp(op, Trait::UnderPass);
        add(op->getName().getStringRef(), isNotable(op));
      }
    });
    addSharedWrites();
  }
  return {traits.begin(), traits.end()};
}

/// The types of the inputs that are read through a `mod`, through a `floordiv`
/// or backwards, by any op or only by those in loops.
static std::set<std::string> listIrregularReads(ModuleOp module,
                                                bool isOnlyInLoops) {
  std::set<std::string> types;
  module.walk([&](linalg::GenericOp op) {
    if ((isOnlyInLoops && !op->getParentOfType<LoopLikeOpInterface>()) ||
        op.getIndexingMaps().size() != op->getNumOperands() ||
        llvm::none_of(
            ArrayRef<StringRef>{"mod-map", "floordiv-map", "reversed-map"},
            [&](StringRef name) { return findTrait(name)->holdsFor(op); }))
      return;
    for (Type type : op.getInputs().getTypes())
      types.insert(strfmt("{0}", type));
  });
  return types;
}

/// Whether step `number`, which starts from `before`, cuts such a read into
/// tiles.
static bool tilesIrregularRead(const CaseRunner &runner, ModuleOp before,
                               unsigned number) {
  if (listIrregularReads(before, /*isOnlyInLoops=*/false).empty())
    return false;
  Transformed after = runner.apply(runner.getSteps().takeFirst(number + 1));
  return after.module &&
         !std::ranges::includes(
             listIrregularReads(before, /*isOnlyInLoops=*/true),
             listIrregularReads(*after.module, /*isOnlyInLoops=*/true));
}

std::vector<std::string> forall::findModelTraits(const CaseRunner &runner) {
  return TraitFinder(runner, runner.getSteps().getPayload(), nullptr)
      .run(kIreeCompile);
}

std::vector<std::string> forall::findTraits(const CaseRunner &runner,
                                            unsigned number) {
  const Steps &steps = runner.getSteps();
  std::vector<StepInfo> list = steps.list();
  if (number >= list.size())
    return TraitFinder(runner, steps.getPayload(), nullptr).run("");
  Transformed before = runner.apply(steps.takeBefore(number));
  if (before.stop)
    return {kUnknownTraits.str()};
  std::vector<std::string> traits =
      TraitFinder(runner, *before.module, steps.getOp(number))
          .run(getStepKind(list[number].name));
  // A transform op says by its name that it tiles, and a pass does not.
  if (StringRef(list[number].name).starts_with("pass iree-") &&
      tilesIrregularRead(runner, *before.module, number))
    traits.insert(llvm::upper_bound(traits, "tiled-irregular-map"),
                  "tiled-irregular-map");
  return traits;
}
