// The memref dialect.

#include "compiler/SharedTensors.h"
#include "oracles/ScalarKernel.h"
#include "oracles/interpreter/Slices.h"
#include "oracles/trials/entry/Ports.h"
#include "oracles/trials/sampling/Captures.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace forall;

int64_t forall::findAlignment(Operation *op) {
  // Where a binding starts is made up here, so no promise about it is checked.
  auto promised = op->getAttrOfType<IntegerAttr>("alignment");
  return promised && !hasBindings(op->getParentOfType<func::FuncOp>())
             ? promised.getInt()
             : 0;
}

bool forall::checkAlignment(Worker &w, const Buffer &buffer, int64_t cell,
                            const ElementType &type, int64_t promised) {
  // Narrow elements may or may not be packed, so only the first is at a known
  // place.
  if (type.width % 8 && cell)
    return true;
  uint64_t bytes = llvm::PowerOf2Ceil(llvm::divideCeil(type.width, 8)),
           address = buffer.byteOffset + (cell * bytes);
  if (w.machine.options.circumstances.misaligns)
    address += std::max<uint64_t>(buffer.alignment, bytes);
  if (address % promised == 0)
    return true;
  w.fail(Verdict::Undefined,
         strfmt("'{0}' promises an alignment of {1}, and the address has {2}",
                w.getOp()->getName(), promised, address & -address));
  return false;
}

/// Checks the promise that `op` makes about `memref` at `indices`, or without
/// those, about its underlying buffer.
static void emitAlignmentCheck(Decoder &d, Operation *op, Value memref,
                               std::optional<ValueRange> indices) {
  if (int64_t promised = findAlignment(op))
    d.emit([promised, type = d.elementType(memref), in = d.slot(memref),
            slots = d.slots(indices.value_or(ValueRange())),
            isOfBuffer = !indices](Worker &w) {
      const View &view = *w.view(in);
      int64_t cell = view.origin;
      return nextIf((isOfBuffer || w.locate(view, slots, cell)) &&
                    checkAlignment(w, *view.buffer, cell, type, promised));
    });
}

static void decodeAssumeAlignment(Decoder &d, memref::AssumeAlignmentOp op) {
  emitAlignmentCheck(d, op, op.getMemref(), std::nullopt);
  d.emitForward();
}

template <typename OpT>
static void decodeAlloc(Decoder &d, OpT op) {
  MemRefType type = op.getType();
  Slots sizeSlots = d.sizes(type, op.getDynamicSizes());
  // With a layout, it is a view of a flat buffer.
  Shape strides;
  int64_t offset = 0;
  if (!type.getLayout().isIdentity()) {
    if (!type.hasStaticShape() ||
        failed(type.getStridesAndOffset(strides, offset)) || offset < 0 ||
        llvm::any_of(strides, [](int64_t stride) { return stride < 0; }))
      return d.emitUnsupported("has no semantics with such a layout here");
    int64_t span = offset + 1;
    for (auto [size, stride] : llvm::zip_equal(type.getShape(), strides))
      span += std::max<int64_t>(size - 1, 0) * stride;
    sizeSlots = {d.constant({span})};
  }
  d.emit([sizeSlots, type, strides, offset,
          shared = isWorkgroupSpace(op.getType().getMemorySpace()),
          alignment = int64_t(op.getAlignment().value_or(0)),
          out = d.slot(op)](Worker &w) {
    Shape sizes;
    if (!w.observe(sizeSlots, sizes, "a size"))
      return Flow::Fault;
    ViewPtr memory = shared ? w.allocateShared(sizes, w.getOp())
                            : w.allocateUniform(sizes, Buffer::Mutable);
    if (memory)
      memory->buffer->alignment = alignment;
    if (memory && !type.getLayout().isIdentity())
      memory = memory->derive(offset, Shape(type.getShape()), strides);
    return w.give(out, std::move(memory));
  });
  if (!isa<memref::AllocaOp>(op) ||
      isWorkgroupSpace(op.getType().getMemorySpace()))
    return;
  d.emit([in = d.slot(op),
          kept = d.stackBuffers.emplace_back(d.newSlot(true))](Worker &w) {
    w.view(in)->buffer->lifetime = Buffer::Stack;
    return w.give(kept, w.view(in));
  });
}

static Flow freeMemory(Worker &w, Buffer &buffer) {
  // Workgroup memory lasts as long as its block.
  if (buffer.inWorkgroupMemory)
    return Flow::Next;
  if (buffer.lifetime != Buffer::Heap)
    return w.fail(Verdict::Undefined,
                  strfmt("'{0}' frees memory that is {1}", w.getOp()->getName(),
                         buffer.lifetime == Buffer::Freed
                             ? "freed already"
                             : "not from 'memref.alloc'"));
  w.release(buffer);
  return Flow::Next;
}

static void decodeDealloc(Decoder &d, memref::DeallocOp op) {
  d.emit([in = d.slot(op.getMemref())](Worker &w) {
    return freeMemory(w, *w.view(in)->buffer);
  });
}

static void decodeRealloc(Decoder &d, memref::ReallocOp op) {
  d.emit([sizeSlots = d.sizes(op.getType(), op->getOperands().drop_front()),
          alignment = int64_t(op.getAlignment().value_or(0)),
          in = d.slot(op.getSource()), out = d.slot(op)](Worker &w) {
    Shape sizes;
    if (!w.observe(sizeSlots, sizes, "a size"))
      return Flow::Fault;
    ViewPtr memory = w.allocateUniform(sizes, Buffer::Mutable);
    if (!memory)
      return Flow::Fault;
    memory->buffer->alignment = alignment;
    View from = *w.view(in), to = *memory;
    from.sizes[0] = to.sizes[0] = std::min(from.sizes[0], sizes[0]);
    if (!w.copy(from, to) || freeMemory(w, *from.buffer) == Flow::Fault)
      return Flow::Fault;
    return w.give(out, std::move(memory));
  });
}

SmallVector<Operation *> forall::listPublicGlobals(func::FuncOp function) {
  SmallVector<Operation *> globals;
  if (auto module = dyn_cast_if_present<ModuleOp>(function->getParentOp()))
    for (auto global : module.getOps<memref::GlobalOp>())
      if (global.isPublic() && !global.getConstant() && !global.isExternal() &&
          !isWorkgroupSpace(global.getType().getMemorySpace()) &&
          ElementType::get(global.getType()))
        globals.push_back(global);
  return globals;
}

void forall::emitGlobal(Decoder &d, Operation *op, Slot out) {
  auto global = cast<memref::GlobalOp>(op);
  ViewPtr contents = makeConstant(global.getInitialValueAttr());
  if (!contents && !global.isUninitialized() &&
      !isWorkgroupSpace(global.getType().getMemorySpace()))
    return d.emitUnsupported("names a global whose contents are not known");
  d.emit([op, type = global.getType(), isConstant = global.getConstant(),
          name = global.getSymName().str(),
          alignment = int64_t(global.getAlignment().value_or(0)), contents,
          out](Worker &w) {
    if (isWorkgroupSpace(type.getMemorySpace()) && w.team)
      return w.give(out, w.allocateShared(type.getShape(), op));
    ViewPtr &memory = w.machine.globals[op];
    if (!memory && (memory = w.allocate(type.getShape(), Buffer::Mutable))) {
      if (contents)
        w.copy(*contents, *memory);
      if (const GlobalContents *given = w.machine.options.circumstances.globals;
          given && !isConstant && given->contains(name))
        for (auto [cell, value] :
             llvm::zip(memory->cells(), given->at(name).cells))
          cell = value.poison ? w.makePoison("an uninitialized value",
                                             FaultKind::Uninitialized)
                              : value;
      memory->buffer->alignment = alignment;
      memory->buffer->owner = 0;
      memory->buffer->lifetime = isConstant ? Buffer::ReadOnly : Buffer::Global;
    }
    return w.give(out, memory);
  });
}

static void decodeGetGlobal(Decoder &d, memref::GetGlobalOp op) {
  emitGlobal(d, SymbolTable::lookupNearestSymbolFrom(op, op.getNameAttr()),
             d.slot(op));
}

/// A cast also asserts the offset and the strides that its type states.
static void decodeMemRefCast(Decoder &d, memref::CastOp op) {
  auto type = dyn_cast<MemRefType>(op.getType());
  Shape strides;
  int64_t offset = 0;
  if (type && succeeded(type.getStridesAndOffset(strides, offset)))
    d.emit([type, strides, offset, in = d.slot(op.getSource())](Worker &w) {
      const View &view = *w.view(in);
      auto fits = [](int64_t stated, int64_t actual) {
        return ShapedType::isDynamic(stated) || stated == actual;
      };
      Shape stated =
          type.getLayout().isIdentity() ? getDenseStrides(view.sizes) : strides;
      bool isRight = fits(offset, view.offset - view.origin);
      for (auto [own, size, stride] :
           llvm::zip(stated, view.sizes, view.strides))
        isRight &= size == 1 || fits(own, stride);
      if (isRight || view.empty())
        return Flow::Next;
      return w.fail(FaultKind::ShapeMisfit,
                    strfmt("'memref.cast' cannot make {0} from offset {1} and "
                           "strides [{2}]",
                           type, view.offset - view.origin,
                           joined(view.strides)));
    });
  decodeCast(d, op);
}

static void decodeLoad(Decoder &d, memref::LoadOp op) {
  emitAlignmentCheck(d, op, op.getMemRef(), op.getIndices());
  emitLoad(d, op.getMemRef(), d.slots(op.getIndices()), op);
}

static void decodeStore(Decoder &d, memref::StoreOp op) {
  emitAlignmentCheck(d, op, op.getMemRef(), op.getIndices());
  emitStore(d, op.getValue(), op.getMemrefMutable(), d.slots(op.getIndices()));
}

/// Whether a copy writes a cell that it also reads for another element.
static bool overlaps(const View &from, const View &to) {
  if (from.buffer != to.buffer || from.buffer->lazy || from.sizes != to.sizes ||
      (from.offset == to.offset && from.strides == to.strides))
    return false;
  llvm::DenseSet<int64_t> read;
  forEachPoint(from.sizes, [&](ArrayRef<int64_t> point) {
    read.insert(from.locate(point));
  });
  return !allPoints(to.sizes, [&](ArrayRef<int64_t> point) {
    return to.locate(point) == from.locate(point) ||
           !read.contains(to.locate(point));
  });
}

static void decodeCopy(Decoder &d, memref::CopyOp op) {
  d.emit([in = d.slots(op.getOperands())](Worker &w) {
    // It is lowered to `memcpy` or to loops, which both assume otherwise.
    if (w.machine.options.strictShapes &&
        overlaps(*w.view(in[0]), *w.view(in[1])))
      return w.fail(Verdict::Undefined,
                    "'memref.copy' has a source and a target that overlap");
    // A lowering keeps the accesses of a copy onto itself, so an original must
    // not race in them.
    bool isOntoItself =
        w.machine.options.strictShapes && w.view(in[0]) == w.view(in[1]);
    return nextIf(
        w.copy(*(isOntoItself ? w.snapshot(*w.view(in[0])) : w.view(in[0])),
               *w.view(in[1])));
  });
}

static void decodeSubView(Decoder &d, memref::SubViewOp op) {
  d.emit([slice = Slicer(d, op, op.getType()), in = d.slot(op.getSource()),
          out = d.slot(op)](Worker &w) {
    View &part = w.renew(out);
    part.origin = w.view(in)->origin;
    part.rawEnd = w.view(in)->rawEnd;
    return nextIf(slice.locate(w, *w.view(in), part));
  });
}

static void decodeExpand(Decoder &d, memref::ExpandShapeOp op) {
  emitExpand(d, op, op.getReassociationIndices(),
             d.slots(op.getMixedOutputShape()));
}

static void decodeCollapse(Decoder &d, memref::CollapseShapeOp op) {
  emitCollapse(d, op, op.getReassociationIndices());
}

static void decodeTranspose(Decoder &d, memref::TransposeOp op) {
  d.emit([map = op.getPermutation(), in = d.slot(op.getIn()),
          out = d.slot(op)](Worker &w) {
    const View &source = *w.view(in);
    ViewPtr result = source.derive(source.offset, {}, {});
    for (unsigned i = 0; i < source.rank(); ++i) {
      result->sizes.push_back(source.sizes[map.getDimPosition(i)]);
      result->strides.push_back(source.strides[map.getDimPosition(i)]);
    }
    return w.give(out, result);
  });
}

static void decodeMetadata(Decoder &d, memref::ExtractStridedMetadataOp op) {
  d.emit([in = d.slot(op.getSource()), out = d.slots(op.getResults()),
          stated =
              op.getSource().getType().getStridesAndOffset().first](Worker &w) {
    const View &source = *w.view(in);
    w[out[1]] = {source.offset - source.origin};
    for (size_t i = 0; i < source.rank(); ++i) {
      w[out[2 + i]] = {source.sizes[i]};
      // Only the type says which of several unit dimensions a view has kept.
      w[out[2 + source.rank() + i]] = {ShapedType::isStatic(stated[i]) &&
                                               source.sizes[i] == 1
                                           ? stated[i]
                                           : source.strides[i]};
    }
    return w.give(out[0], source.derive(source.origin, {}, {}));
  });
}

static void decodeReinterpret(Decoder &d, memref::ReinterpretCastOp op) {
  d.emit([offsetSlot = d.slots(op.getMixedOffsets()).front(),
          sizes = d.slots(op.getMixedSizes()),
          strides = d.slots(op.getMixedStrides()), in = d.slot(op.getSource()),
          out = d.slot(op)](Worker &w) {
    ViewPtr view = w.view(in)->derive(0, {}, {});
    if (!w.observe(offsetSlot, view->offset, "an address") ||
        !w.observe(sizes, view->sizes, "a size") ||
        !w.observe(strides, view->strides, "an address"))
      return Flow::Fault;
    __int128 first = __int128(view->origin) + view->offset, last = first;
    view->offset = int64_t(first);
    for (auto [size, stride] : llvm::zip_equal(view->sizes, view->strides)) {
      (stride < 0 ? first : last) += __int128(size - 1) * stride;
      if (size < 0)
        first = -1;
    }
    if (!view->empty() && (first < 0 || last >= view->buffer->size()))
      // Only an access would be undefined.
      return w.fail(Verdict::Unsupported,
                    "'memref.reinterpret_cast' has no semantics here beyond "
                    "the bounds of its buffer");
    return w.give(out, view);
  });
}

/// Cells are typed, so views of the same bytes must agree on where they start
/// and on their element type.
static void decodeView(Decoder &d, memref::ViewOp op) {
  d.emit([sizeSlots = d.sizes(op.getType(), op.getSizes()),
          shift = d.slot(op.getByteShift()), type = d.elementType(op),
          in = d.slot(op.getSource()), out = d.slot(op)](Worker &w) {
    Shape sizes;
    int64_t start = 0;
    if (!w.observe(sizeSlots, sizes, "a size") ||
        !w.observe(shift, start, "an address"))
      return Flow::Fault;
    ViewPtr fresh = w.allocate(sizes, Buffer::Mutable);
    if (!fresh || fresh->empty())
      return w.give(out, fresh);
    const View &bytes = *w.view(in);
    int64_t length = countElements(sizes) * ((type.width + 7) / 8);
    if (!w.checkBounds(bytes, start) ||
        !w.checkBounds(bytes, start + length - 1))
      return Flow::Fault;
    start += bytes.offset;

    Buffer &pool = *bytes.buffer;
    if (pool.lazy)
      return w.fail(Verdict::Unsupported, "'memref.view' cannot be sampled");
    if (!pool.parts)
      pool.parts = std::make_unique<std::map<int64_t, Buffer::Part>>();
    auto [entry, isNew] =
        pool.parts->try_emplace(start, Buffer::Part{type, 0, fresh->buffer});
    Buffer::Part &part = entry->second;
    part.end = std::max(part.end, start + length);
    if (part.type != type || pool.cells[start].poison <= kAbstract ||
        (entry != pool.parts->begin() &&
         std::prev(entry)->second.end > start) ||
        (std::next(entry) != pool.parts->end() &&
         std::next(entry)->first < part.end))
      return w.fail(Verdict::Unsupported,
                    "'memref.view' reinterprets bytes that are in use");
    // Without an owner, each access to the bytes themselves is looked at.
    part.buffer->owner = std::exchange(pool.owner, 0);
    part.buffer->lifetime = pool.lifetime;
    part.buffer->alignment = pool.alignment;
    part.buffer->byteOffset = pool.byteOffset + start;
    part.buffer->inWorkgroupMemory = pool.inWorkgroupMemory;
    if (part.buffer->cells.size() < fresh->cells().size()) {
      part.buffer->cells.resize(fresh->cells().size(), fresh->cells().front());
      part.buffer->shape = sizes;
    }
    return w.give(out, View::whole(part.buffer, sizes));
  });
}

static void decodeAllocaScope(Decoder &d, memref::AllocaScopeOp op) {
  Label end = d.newLabel();
  d.emitStackScope([&] {
    d.decodeBranch(op.getBodyRegion(), end);
    d.bind(end);
  });
}

/// Atomic updates do not conflict with each other, but the old value that one
/// gives depends on their order. `isOrdered` says that the new one does too.
static void emitAtomic(Decoder &d, Operation *op, Value memref,
                       ValueRange indices, bool isOrdered,
                       std::function<Scalar(Worker &, Scalar)> combine) {
  if ((isOrdered || !op->use_empty()) &&
      (d.numParallelLoops || op->getParentOfType<linalg::LinalgOp>()))
    return d.emitUnsupported("has no semantics here that fix its order");
  d.emit([combine = std::move(combine), type = d.elementType(memref),
          slots = d.slots(indices), in = d.slot(memref),
          out = d.slot(op->getResult(0))](Worker &w) {
    Shape point;
    const View &view = *w.view(in);
    if (!w.observe(slots, point, "an address") || !w.checkBounds(view, point))
      return Flow::Fault;
    w.updateAtomically(*view.buffer, view.locate(point), [&](Scalar old) {
      // A compiler sets some bits of a word this way, whatever the others are.
      bool isFresh = old.poison > kAbstract && !Strands::isRace(old.poison) &&
                     givesFreshMemory(w.machine.history.getOrigin(old.poison));
      if (isFresh && !type.isFloat() && !w.machine.options.strictShapes)
        old = type.fromInteger(0x5a5a5a5a5a5a5a5a);
      return combine(w, w[out] = old);
    });
    return Flow::Next;
  });
}

static void decodeAtomic(Decoder &d, memref::AtomicRMWOp op) {
  std::optional<ScalarKernel> kernel;
  if (op.getKind() != arith::AtomicRMWKind::assign)
    kernel = getCombiner(stringifyEnum(op.getKind()), d.elementType(op));
  emitAtomic(d, op, op.getMemref(), op.getIndices(), !kernel,
             [kernel, value = d.slot(op.getValue())](Worker &w, Scalar old) {
               return kernel ? (*kernel)(w, {old, w[value]}) : w[value];
             });
}

static void decodeGenericAtomic(Decoder &d, memref::GenericAtomicRMWOp op) {
  if (d.numParallelLoops)
    d.assume("the order of 'memref.generic_atomic_rmw' ops does not matter");
  emitAtomic(
      d, op, op.getMemref(), op.getIndices(), /*isOrdered=*/false,
      [region = ScalarRegion(d, op.getAtomicBody())](Worker &w, Scalar old) {
        return region.bind(w)(w, old).front();
      });
}

static bool haveCommonCell(Worker &w, const View &lhs, const View &rhs) {
  if (lhs.buffer != rhs.buffer)
    return false;
  w.spend(kKeptCellSteps *
          (countElements(lhs.sizes) + countElements(rhs.sizes)));
  llvm::DenseSet<int64_t> cells;
  forEachCell(lhs, [&](int64_t cell) { cells.insert(cell); });
  bool isCommon = false;
  forEachCell(rhs, [&](int64_t cell) { isCommon |= cells.contains(cell); });
  return isCommon;
}

static void decodeDistinct(Decoder &d, memref::DistinctObjectsOp op) {
  Slots used;
  for (auto [operand, result] :
       llvm::zip_equal(op.getOperands(), op.getResults()))
    if (!result.use_empty())
      used.push_back(d.slot(operand));
  d.emit([used](Worker &w) {
    for (size_t second = 0; second < used.size(); ++second)
      for (size_t first = 0; first < second; ++first)
        if (haveCommonCell(w, *w.view(used[first]), *w.view(used[second])))
          return w.fail(Verdict::Undefined,
                        "the operands of 'memref.distinct_objects' overlap");
    return Flow::Next;
  });
  d.emitForward();
}

void forall::addMemRefOps(Semantics &s) {
  s.add(decodeAlloc<memref::AllocOp>);
  s.add(decodeAlloc<memref::AllocaOp>);
  s.add(decodeDealloc);
  s.add(decodeRealloc);
  s.add(decodeGetGlobal);
  s.add(decodeLoad);
  s.add(decodeStore);
  s.add(decodeCopy);
  s.add(decodeSubView);
  s.add(decodeExpand);
  s.add(decodeCollapse);
  s.add(decodeTranspose);
  s.add(decodeMetadata);
  s.add(decodeReinterpret);
  s.add(decodeView);
  s.add(decodeAllocaScope);
  s.add(decodeAtomic);
  s.add(decodeGenericAtomic);
  s.add(decodeMemRefCast);
  s.addAll<memref::DimOp>(decodeDim);
  s.addAll<memref::RankOp>(decodeRank);
  s.addAll<memref::ReshapeOp>(decodeReshape);
  s.add(decodeAssumeAlignment);
  s.add(decodeDistinct);
  s.addAll<memref::MemorySpaceCastOp, memref::PrefetchOp>(
      [](Decoder &d, Operation *) { d.emitForward(); });
  s.addParts<memref::AllocaScopeReturnOp, memref::AtomicYieldOp,
             memref::GlobalOp>();
}
