#include "oracles/Decoder.h"

#include "compiler/SharedTensors.h"

#include "oracles/interpreter/Teams.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracles/dialects/Records.h"
#include "oracles/interpreter/Observations.h"
#include "oracles/trials/sampling/Sample.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace forall;

/// Whether each use of `memory`, and of the views of it, is known to only read.
static bool isOnlyRead(Value memory) {
  return llvm::all_of(memory.getUses(), [](OpOperand &use) {
    Operation *user = use.getOwner();
    if (auto structured = dyn_cast<linalg::LinalgOp>(user))
      return structured.isDpsInput(&use);
    if (isa<memref::SubViewOp, memref::CastOp, memref::ExpandShapeOp,
            memref::CollapseShapeOp, memref::AssumeAlignmentOp>(user) ||
        llvm::is_contained(
            {"hal.interface.binding.subspan", "amdgpu.fat_raw_buffer_cast"},
            user->getName().getStringRef()))
      return llvm::all_of(user->getResults(), isOnlyRead);
    return isa<memref::LoadOp, memref::DimOp, vector::LoadOp,
               vector::MaskedLoadOp, vector::TransferReadOp>(user) ||
           (isa<memref::CopyOp>(user) && use.getOperandNumber() == 0);
  });
}

std::unique_ptr<Program> Decoder::decode(func::FuncOp function,
                                         const DecodeOptions &options,
                                         bool forSampling) {
  auto program = std::make_unique<Program>();
  program->code.reserve(128);
  program->frame.scalars.reserve(128);
  program->frame.views.reserve(64);
  Decoder d(*program);
  d.op = function;
  d.forSampling = forSampling;
  d.options = &options;
  d.observes = lacksOutputs(function);
  program->warpSize =
      options.warpSize ? options.warpSize : forall::getWarpSize(function);
  if (auto words = function->getAttrOfType<StringAttr>(kAssumption))
    for (StringRef line : llvm::split(words, '\n'))
      d.assume(line);
  for (Type type : function.getArgumentTypes())
    program->arguments.push_back(d.newSlot(isa<ShapedType>(type)));
  for (Value argument : function.getArguments())
    program->isOnlyRead.push_back(isa<MemRefType>(argument.getType()) &&
                                  isOnlyRead(argument));
  for (Type type : function.getResultTypes())
    program->results.push_back(d.newSlot(isa<ShapedType>(type)));
  if (auto reason = function->getAttrOfType<StringAttr>(kUnsupported))
    d.emitUnsupported(reason.strref());
  d.decodeCall(function, program->arguments, program->results);
  for (Operation *global : listPublicGlobals(function))
    emitGlobal(d, global,
               program->globals.emplace_back(global, d.newSlot(true)).second);
  d.emit([](Worker &) { return Flow::Done; });
  return program;
}

Slot Decoder::newSlot(bool isShaped) {
  Frame &frame = program.frame;
  if (isShaped) {
    frame.views.emplace_back();
    return {uint32_t(frame.views.size() - 1), true};
  }
  return constant({});
}

Slot Decoder::constant(Scalar value) {
  program.frame.scalars.push_back(value);
  return {uint32_t(program.frame.scalars.size() - 1), false};
}

static bool isShaped(Type type) {
  return !isa<IndexType, IntegerType>(type) &&
         (isa<RankedTensorType, MemRefType>(type) || isa<ShapedType>(type));
}

Slot Decoder::slot(Value value) {
  auto [entry, isNew] = valueSlots.try_emplace(value);
  if (isNew)
    entry->second = newSlot(isShaped(value.getType()));
  return entry->second;
}

void Decoder::alias(Value value, Slot source) {
  // A block that uses the value may come before the one that defines it.
  if (auto [entry, isNew] = valueSlots.try_emplace(value, source); !isNew)
    emitMoves({{source, entry->second}});
}

Slots Decoder::slots(ValueRange values) {
  return llvm::map_to_vector<4>(values, [&](Value v) { return slot(v); });
}

Slots Decoder::slots(ArrayRef<OpFoldResult> values) {
  return llvm::map_to_vector<4>(values, [&](OpFoldResult item) {
    auto value = dyn_cast<Value>(item);
    return value ? slot(value)
                 : fixed(cast<IntegerAttr>(cast<Attribute>(item)).getInt());
  });
}

Slots Decoder::slots(ArrayRef<int64_t> numbers, ValueRange dynamic) {
  Slots result;
  auto next = dynamic.begin();
  for (int64_t number : numbers)
    result.push_back(ShapedType::isDynamic(number) ? slot(*next++)
                                                   : fixed(number));
  return result;
}

Slots Decoder::sizes(Type type, ValueRange dynamicSizes) {
  return slots(cast<ShapedType>(type).getShape(), dynamicSizes);
}

/// Small numbers share their slots, which keeps frames short.
Slot Decoder::fixed(int64_t number) {
  if (uint64_t(number) >= smallNumbers.size())
    return constant({number});
  std::optional<Slot> &known = smallNumbers[number];
  if (!known)
    known = constant({number});
  return *known;
}

ElementType Decoder::elementType(Value value) {
  return ElementType::get(value.getType()).value_or(ElementType());
}

bool Decoder::isLastUse(OpOperand &operand) const {
  Operation *user = operand.getOwner();
  Block *block = user->getBlock();
  if (operand.get().getParentBlock() != block || user->getNumSuccessors() > 1)
    return false;
  // All workers of a team take these arguments from one slot.
  if (isa<BlockArgument>(operand.get()) &&
      isa<scf::ForallOp, gpu::LaunchOp>(block->getParentOp()))
    return false;
  return operand.get().hasOneUse() ||
         llvm::all_of(operand.get().getUses(), [&](OpOperand &use) {
           Operation *other = block->findAncestorOpInBlock(*use.getOwner());
           return &use == &operand || (other && other->isBeforeInBlock(user));
         });
}

Init Decoder::init(OpOperand &operand) {
  bool isTensor = isa<TensorType>(operand.get().getType());
  return {slot(operand.get()), !isTensor || writesInPlace(operand), isTensor,
          isLastUse(operand)};
}

Moves Decoder::moves(MutableArrayRef<OpOperand> from, ArrayRef<Slot> to) {
  Moves result;
  for (auto [operand, target] : llvm::zip(from, to))
    result.push_back({slot(operand.get()), target, isLastUse(operand)});
  return result;
}

void Decoder::emitMoves(Moves moves) {
  if (!moves.empty())
    emit([moves = std::move(moves)](Worker &w) {
      w.assign(moves);
      return Flow::Next;
    });
}

void Decoder::emitJump(Label target) {
  emit([target](Worker &w) { return w.jump(target); });
}

void Decoder::emitSwitch(Slot selector, Cases cases, Label otherwise) {
  emit([selector, cases = std::move(cases), otherwise](Worker &w) {
    int64_t value = 0;
    if (!w.observe(selector, value, "a branch"))
      return Flow::Fault;
    for (auto [match, target] : cases)
      if (value == match)
        return w.jump(target);
    return w.jump(otherwise);
  });
}

void Decoder::emitIf(Slot condition) {
  Label onTrue = newLabel(), onFalse = newLabel(), end = newLabel();
  emitSwitch(condition, {{0, onFalse}}, onTrue);
  bind(onTrue);
  decodeBranch(op->getRegion(0), end);
  bind(onFalse);
  if (op->getNumRegions() > 1)
    decodeBranch(op->getRegion(1), end);
  bind(end);
}

void Decoder::emitForward() {
  emitMoves(moves(op->getOpOperands(), slots(op->getResults())));
}

void Decoder::emitUnsupported(const Twine &reason, StringRef missing) {
  emit([missing =
            (missing.empty() ? op->getName().getStringRef() : missing).str(),
        message = strfmt("'{0}' {1}", op->getName(), reason.str())](Worker &w) {
    return w.fail(NotJudged{Reason::Unsupported, missing}, message);
  });
}

bool Decoder::canSampleWorkers() const {
  return forSampling && callStack.size() == 1 &&
         canLeaveOutWorkers(op, callStack.front());
}

uint64_t forall::getInstance(Worker &worker, ArrayRef<Slot> tripCounters) {
  uint64_t digest = 0;
  for (Slot counter : tripCounters)
    digest = digest * 0x9e3779b97f4a7c15 + worker[counter].bits;
  return digest;
}

void Decoder::emitBarrier(Wait::Kind kind) {
  emit([kind, counters = tripCounters](Worker &w) {
    return Team::await(
        w, {kind, getInstance(w, counters), w.machine.program.warpSize});
  });
}

Label Decoder::labelOf(Block *block) {
  Label &label = blockLabels[block];
  if (!label)
    label = newLabel();
  return label;
}

static bool decidesLayout(Attribute encoding) {
  auto opaque = dyn_cast<OpaqueAttr>(encoding);
  return opaque ? opaque.getDialectNamespace() != "test"
                : encoding.getDialect().getNamespace() == "sparse_tensor";
}

static Type findUnsupportedType(TypeRange types) {
  for (Type type : types) {
    if (isa<IndexType>(type))
      continue;
    auto vector = dyn_cast<VectorType>(type);
    auto tensor = dyn_cast<RankedTensorType>(type);
    if (!ElementType::get(type) || (vector && vector.isScalable()) ||
        (tensor && tensor.getEncoding() && decidesLayout(tensor.getEncoding())))
      return type;
  }
  return nullptr;
}

void Decoder::decodeOp(Operation *next) {
  llvm::SaveAndRestore outer(op, next);
  const Semantics::DecodeFn *decode = Semantics::get().find(op);
  if (auto reason = op->getRawDictionaryAttrs().getAs<StringAttr>(kUnsupported))
    return emitUnsupported(reason.strref());
  if (!decode)
    return emitUnsupported("has no semantics here");
  if (auto name = op->getRawDictionaryAttrs().getAs<StringAttr>(kImprecise))
    program.imprecise.insert(name);
  if (const auto &foreign = Semantics::get().foreign;
      !foreign.empty() && foreign.contains(op->getName().getStringRef()))
    program.foreignOp = op;
  Type type = findUnsupportedType(op->getOperandTypes());
  if (type || (type = findUnsupportedType(op->getResultTypes())))
    return emitUnsupported(strfmt("has no semantics on {0} here", type),
                           describeKind(type));
  if (options->beforeOp)
    numProbes += options->beforeOp(*this, op);
  if (observes)
    emitObservations(*this, op, listObservedOperands(op));
  (*decode)(*this, op);
  if (observes)
    emitObservations(*this, op, listObservedResults(op));
}

void Decoder::decodeRegion(Region &region, OnExit onExit) {
  for (Block &block : region) {
    if (!block.isEntryBlock())
      bind(labelOf(&block));
    // MLIR does not take an op that is not registered for a terminator.
    for (Operation &inner : llvm::drop_end(block))
      decodeOp(&inner);
    if (block.back().getNumSuccessors()) {
      decodeOp(&block.back());
      continue;
    }
    llvm::SaveAndRestore outer(op, &block.back());
    onExit(op);
  }
}

void Decoder::decodeBranch(Region &region, Label end) {
  Slots results = slots(op->getResults());
  decodeRegion(region, [&](Operation *yield) {
    emitMoves(moves(yield->getOpOperands(), results));
    emitJump(end);
  });
}

Label Decoder::outOfLine(function_ref<void()> emitBody) {
  Label body = newLabel(), after = newLabel();
  emitJump(after);
  bind(body);
  emitBody();
  emit([](Worker &) { return Flow::Done; });
  bind(after);
  return body;
}

Label Decoder::decodeScalarBody(Region &region, Slots &yielded) {
  return outOfLine([&] {
    decodeRegion(region, [&](Operation *yield) {
      yielded = slots(yield->getOperands());
    });
  });
}

void Decoder::emitStackScope(function_ref<void()> emitBody) {
  llvm::SaveAndRestore outer(stackBuffers, Slots());
  emitBody();
  if (!stackBuffers.empty())
    emit([buffers = stackBuffers](Worker &w) {
      for (Slot slot : buffers)
        if (ViewPtr view = std::move(w.view(slot)))
          w.release(*view->buffer);
      return Flow::Next;
    });
}

void Decoder::decodeCall(func::FuncOp function, const Slots &arguments,
                         const Slots &results) {
  // Calls are decoded in line, which a deep tree of them could blow up.
  constexpr size_t kMaxInstructions = 1 << 22, kMaxCallDepth = 200;
  if (llvm::is_contained(callStack, function))
    return emitUnsupported("is recursive");
  if (program.code.size() > kMaxInstructions ||
      callStack.size() > kMaxCallDepth)
    return emitUnsupported("is one call too many");
  llvm::SaveAndRestore outerSlots(valueSlots, decltype(valueSlots)());
  llvm::SaveAndRestore outerLabels(blockLabels, decltype(blockLabels)());
  if (callStack.empty())
    valueSlots.reserve(96);
  callStack.push_back(function);
  Moves passing;
  for (auto [from, to] : llvm::zip_equal(arguments, function.getArguments()))
    passing.push_back({from, slot(to)});
  emitMoves(std::move(passing));
  Label end = newLabel();
  emitStackScope([&] {
    decodeRegion(function.getBody(), [&](Operation *exit) {
      if (!isa<func::ReturnOp>(exit))
        return emitUnsupported("has no semantics here");
      emitMoves(moves(exit->getOpOperands(), results));
      emitJump(end);
    });
    bind(end);
  });
  callStack.pop_back();
}

std::string forall::describeKind(Type type) {
  if (auto vector = dyn_cast<VectorType>(type); vector && vector.isScalable())
    return "scalable vectors";
  if (auto tensor = dyn_cast<RankedTensorType>(type);
      tensor && tensor.getEncoding())
    return "tensors with an encoding";
  std::string name = strfmt("{0}", getElementTypeOrSelf(type));
  return "the type " + name.substr(0, name.find('<'));
}
