#include "sources/Conventions.h"

#include "compiler/IREECodegen.h"
#include "sources/Functions.h"
#include "targets/external/Exchange.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace forall;

static bool isDispatch(Operation *function) {
  for (Operation *op = function; op; op = op->getParentOp())
    if (isNamed(op, "hal.executable") || isNamed(op, "hal.executable.variant"))
      return true;
  return !listNamed(function, "hal.interface.binding.subspan").empty();
}

/// Such as "#gpu.thread". Empty for a loop without a mapping.
static std::string getLevel(scf::ForallOp loop) {
  ArrayAttr mapping = loop.getMappingAttr();
  return mapping && !mapping.empty()
             ? StringRef(strfmt("{0}", mapping[0])).split('<').first.str()
             : "";
}

/// A dispatch gets its values from the interface, and has one loop over
/// workgroups.
static void addDispatch(Operation *function, std::set<std::string> &forms) {
  if (unsigned count = function->getRegion(0).getNumArguments())
    forms.insert(strfmt("a dispatch with {0} arguments", count));
  if (function->getRegion(0).front().back().getNumOperands())
    forms.insert("a dispatch with results");
  unsigned numDistributed = 0;
  function->walk([&](scf::ForallOp loop) {
    numDistributed += getLevel(loop) == "#iree_codegen.workgroup_mapping";
  });
  if (numDistributed > 1)
    forms.insert("several loops over workgroups");
}

/// The types, maps and arithmetic of `op`, for which a matrix instruction or an
/// encoding is chosen.
static std::string describeComputation(Operation *op) {
  std::string form;
  for (Type type : op->getOperandTypes())
    form += strfmt(" {0} {1}",
                   isa<RankedTensorType>(type)
                       ? cast<RankedTensorType>(type).getRank()
                       : 0,
                   getElementTypeOrSelf(type));
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    for (AffineMap map : structured.getIndexingMapsArray())
      form += map.isProjectedPermutation() ? " plain" : " compound";
    for (Operation &scalar : *structured.getBlock())
      form += " " + scalar.getName().getStringRef().str();
  }
  return form;
}

/// A configuration counts operands and loops, and may name a matrix
/// instruction.
static std::string describeConfigured(Operation *op, Attribute configuration) {
  return strfmt("a configuration of {0} operands", op->getNumOperands()) +
         (StringRef(strfmt("{0}", configuration)).contains("mma_kind")
              ? describeComputation(op)
              : "");
}

/// The encodings of a contraction's operands repeat its maps and types, and
/// agree on the sizes.
static void addEncoded(linalg::LinalgOp op, std::set<std::string> &forms) {
  std::string operands;
  std::set<std::string> sizes;
  for (OpOperand &use : op->getOpOperands()) {
    auto type = dyn_cast<RankedTensorType>(use.get().getType());
    auto encoding =
        dyn_cast_if_present<OpaqueAttr>(type ? type.getEncoding() : nullptr);
    if (!encoding)
      continue;
    auto [role, own] = encoding.getAttrData().split("iteration_sizes");
    forms.insert(strfmt("{0} on rank {1}", role, type.getRank()));
    operands += strfmt("{0} {1}", role, op.getMatchingIndexingMap(&use));
    sizes.insert(own.str());
  }
  if (!operands.empty() && op.getNumReductionLoops())
    forms.insert(
        strfmt("{0} {1}{2}", operands, sizes.size(), describeComputation(op)));
}

/// What the verifiers of these ops leave unchecked.
static void addLinalgExtOp(Operation *op, std::set<std::string> &forms) {
  StringRef name = op->getName().stripDialect();
  auto shaped = llvm::filter_to_vector(op->getOperands(), [](Value operand) {
    return isa<ShapedType>(operand.getType());
  });
  if (shaped.empty())
    return;
  Type first = getElementTypeOrSelf(shaped.front()),
       last = getElementTypeOrSelf(shaped.back());
  if (first != last &&
      llvm::is_contained({"gather", "im2col", "map_load", "map_store"}, name))
    forms.insert(name.str() + " that converts");
  if (name == "topk")
    forms.insert(strfmt("topk with indices of {0}", last));
  if (name.starts_with("winograd."))
    forms.insert(strfmt("{0} {1}", name, getProperties(op)));
  if (isa<MemRefType>(shaped.back().getType()) &&
      llvm::SmallDenseSet<Value>(shaped.begin(), shaped.end()).size() <
          shaped.size())
    forms.insert(name.str() + " with one buffer twice");
}

static Attribute getOwnTarget(Operation *op) {
  return isNamed(op, "hal.executable.variant")
             ? findProperty(op, "target")
             : op->getDiscardableAttr("hal.executable.target");
}

static bool hasTarget(Operation *op) {
  return op && (getOwnTarget(op) || hasTarget(op->getParentOp()));
}

/// The type of a binding is dense, and has an offset if the op has one.
static void addBinding(Operation *op, std::set<std::string> &forms) {
  auto memref = dyn_cast<MemRefType>(op->getResult(0).getType());
  SmallVector<int64_t> strides;
  int64_t offset = 0, dense = 1;
  if (!memref || failed(memref.getStridesAndOffset(strides, offset)))
    return;
  if (offset == 0 && op->getNumOperands() > memref.getNumDynamicDims() &&
      !isZeroInteger(op->getOperand(0)))
    forms.insert("a binding with an offset that its type lacks");
  for (auto [size, stride] :
       llvm::reverse(llvm::zip_equal(memref.getShape(), strides))) {
    if (ShapedType::isStatic(stride) && stride != dense)
      forms.insert("a binding that is not dense");
    dense = ShapedType::isStatic(size) && ShapedType::isStatic(dense)
                ? dense * size
                : ShapedType::kDynamic;
  }
}

static bool hasConfiguredOp(Operation *function) {
  return function
      ->walk([](Operation *op) {
        return WalkResult(success(!op->hasAttr("lowering_config")));
      })
      .wasInterrupted();
}

/// Whether `value` is, or is computed in a few steps from, a result of `name`.
static bool dependsOn(Value value, StringRef name, unsigned depth = 3) {
  Operation *op = value.getDefiningOp();
  return op && (isNamed(op, name) ||
                (depth && llvm::any_of(op->getOperands(), [&](Value operand) {
                   return dependsOn(operand, name, depth - 1);
                 })));
}

static bool readsEmptyTensor(Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  return structured && llvm::any_of(op->getOpOperands(), [&](OpOperand &use) {
           return use.get().getDefiningOp<tensor::EmptyOp>() &&
                  structured.payloadUsesValueFromOperand(&use);
         });
}

/// The lanes of a subgroup are numbered from 0, and all take part in a DMA.
static std::string describeLaneLoop(scf::ForallOp loop) {
  return strfmt("a lane loop {0} {1}", loop.isNormalized(),
                listNamed(loop, "iree_gpu.coalesced_gather_dma").empty()
                    ? ""
                    : joined(loop.getStaticUpperBound()));
}

/// A transform op that is not known here may take for granted how many ops its
/// handles have.
static void addMatchedOps(ModuleOp module, StringRef schedule,
                          std::set<std::string> &forms) {
  for (StringRef rest : llvm::drop_begin(llvm::split(schedule, "ops = [\""))) {
    StringRef name = rest.split('"').first;
    forms.insert(strfmt("{0} of {1}",
                        std::min<size_t>(listNamed(module, name).size(), 2),
                        name));
  }
}

Conventions::Conventions(ModuleOp module) {
  auto schedule = module->getAttrOfType<StringAttr>(kForeignSchedule);
  if (schedule)
    addMatchedOps(module, schedule, forms);
  bool hasFft = !listNamed(module, "iree_linalg_ext.fft").empty();
  bool choosesInstruction =
      schedule && schedule.strref().contains("mma_layout");
  module->walk([&](Operation *op) {
    if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
      addEncoded(structured, forms);
      if (choosesInstruction)
        forms.insert(describeComputation(op));
    }
    if (op->getName().getDialectNamespace() == "iree_linalg_ext")
      addLinalgExtOp(op, forms);
    if (isEditable(op) && isDispatch(op))
      addDispatch(op, forms);
    if (isEditable(op) && op->hasAttr(kTranslationInfo)) {
      if (!hasConfiguredOp(op))
        forms.insert("a chosen pipeline without a configured op");
      if (!isDispatch(op))
        forms.insert("a chosen pipeline outside a dispatch");
    }
    // A tile of an FFT has to hold whole butterflies.
    if (hasFft &&
        op->getName().getStringRef().starts_with("transform.structured.tile"))
      forms.insert(strfmt("{0}", getProperties(op)));
    // Otherwise several workgroups take the same iteration.
    if (auto loop = dyn_cast<scf::ForOp>(op);
        loop && dependsOn(loop.getLowerBound(), "hal.interface.workgroup.id") &&
        !dependsOn(loop.getStep(), "hal.interface.workgroup.count"))
      forms.insert("a loop over workgroups that does not step by their count");
    if (readsEmptyTensor(op))
      forms.insert("an op that reads an empty tensor");
    if (Attribute configuration = op->getDiscardableAttr("lowering_config"))
      forms.insert(describeConfigured(op, configuration));
    if (auto loop = dyn_cast<scf::ForallOp>(op))
      if (auto outer = loop->getParentOfType<scf::ForallOp>();
          outer && StringRef(getLevel(loop)).starts_with("#iree"))
        forms.insert(getLevel(loop) + " in " + getLevel(outer));
    if (auto loop = dyn_cast<scf::ForallOp>(op);
        loop &&
        (getLevel(loop) == "#iree_gpu.lane_id" ||
         llvm::any_of(loop.getBody()->getOperations(), [](Operation &own) {
           return isNamed(&own, "iree_gpu.coalesced_gather_dma");
         })))
      forms.insert(describeLaneLoop(loop));
    if (Attribute target = getOwnTarget(op))
      forms.insert(strfmt("{0}", target));
    if (isEditable(op) && !hasTarget(op))
      forms.insert("a function without a target");
    if (isNamed(op, "hal.interface.binding.subspan"))
      addBinding(op, forms);
    // Nothing here checks the types of these against their symbol.
    if (Attribute symbol =
            op->isRegistered()
                ? nullptr
                : getProperties(op).get(isNamed(op, "util.call") ? "callee"
                                                                 : "global"))
      forms.insert(
          strfmt("{0} {1}", symbol,
                 FunctionType::get(op->getContext(), op->getOperandTypes(),
                                   op->getResultTypes())));
    // Such an op stands for a parallel insert.
    if (isNamed(op, "iree_gpu.coalesced_gather_dma"))
      forms.insert(strfmt("a DMA with {0} results in {1}", op->getNumResults(),
                          op->getParentOp()->getName()));
  });
}
