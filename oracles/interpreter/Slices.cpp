#include "oracles/interpreter/Slices.h"

#include "oracles/trials/sampling/Footprint.h"

#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;
using namespace forall;

Slicer::Slicer(Decoder &d, const Slice &slice, Type type) {
  ArrayRef<int64_t> kept = cast<ShapedType>(type).getShape();
  for (auto [offset, size, stride, mixedSize] :
       llvm::zip_equal(d.slots(slice.offsets), d.slots(slice.sizes),
                       d.slots(slice.strides), slice.sizes))
    addDim({offset, size, stride},
           isa<Attribute>(mixedSize) && isOneInteger(mixedSize), kept);
}

Slicer::Slicer(Decoder &d, OffsetSizeAndStrideOpInterface op, Type type) {
  ArrayRef<int64_t> kept = cast<ShapedType>(type).getShape(),
                    sizes = op.getStaticSizes();
  for (auto [offset, size, stride, fixed] :
       llvm::zip_equal(d.slots(op.getStaticOffsets(), op.getOffsets()),
                       d.slots(sizes, op.getSizes()),
                       d.slots(op.getStaticStrides(), op.getStrides()), sizes))
    addDim({offset, size, stride}, fixed == 1, kept);
}

/// Only a static size of one can be dropped.
void Slicer::addDim(Dim dim, bool isUnit, ArrayRef<int64_t> &kept) {
  dim.isKept = !isUnit || (!kept.empty() && kept.front() == 1);
  dims.push_back(dim);
  rank += dim.isKept;
  if (dim.isKept)
    kept = kept.drop_front();
}

/// Whether `size` elements, `stride` apart from `offset` on, are below
/// `extent`.
static bool isInside(int64_t offset, int64_t size, int64_t stride,
                     int64_t extent) {
  int64_t last = 0;
  return uint64_t(offset) < uint64_t(extent) &&
         !llvm::MulOverflow(size - 1, stride, last) &&
         uint64_t(last) + uint64_t(offset) < uint64_t(extent);
}

bool Slicer::locate(Worker &w, const View &whole, View &part) const {
  w.machine.stepsLeft -= kShapedSteps;
  part.buffer = whole.buffer;
  part.sizes.resize_for_overwrite(rank);
  part.strides.resize_for_overwrite(rank);
  int64_t first = whole.offset, *sizes = part.sizes.data(),
          *strides = part.strides.data();
  const Dim *outside = nullptr;
  // The offsets of a slice without elements may even be poison.
  auto isEmpty = [&] {
    return llvm::any_of(dims, [&](const Dim &dim) {
      return !w[dim.size].poison && !w[dim.size].bits;
    });
  };
  for (size_t i = 0, e = dims.size(); i < e; ++i) {
    const Dim &dim = dims[i];
    int64_t offset = 0, size = 0, stride = 0;
    if (!(w[dim.offset].poison && isEmpty()) &&
        !w.observe(dim.offset, offset, "an address"))
      return false;
    if (!w.observe(dim.size, size, "a size") ||
        !w.observe(dim.stride, stride, "an address"))
      return false;
    if (size < 0)
      return failOnSize(w, i);
    if (!isInside(offset, size, stride, whole.sizes[i])) {
      if (size && !outside)
        outside = &dim;
      offset = stride = 0;
    }
    first += offset * whole.strides[i];
    if (dim.isKept) {
      *sizes++ = size;
      *strides++ = stride * whole.strides[i];
    }
  }
  part.offset = first;
  if (outside && !part.empty())
    return failOnBounds(w, whole, outside - dims.begin());
  if (Footprint *footprint = w.machine.options.footprint)
    footprint->noteWindow(w, part);
  if (w.machine.options.onSlice)
    w.machine.options.onSlice(w.getOp(), whole, part);
  return true;
}

Slicer::Box Slicer::getBox(Worker &w) const {
  Box box;
  for (const Dim &dim : dims) {
    box.offsets.push_back(w[dim.offset].bits);
    box.sizes.push_back(w[dim.size].bits);
    box.strides.push_back(w[dim.stride].bits);
  }
  return box;
}

bool Slicer::failOnSize(Worker &w, size_t i) const {
  w.fail(Verdict::Undefined,
         strfmt("'{0}' has a negative size: {1} in dimension {2}",
                w.getOp()->getName(), w[dims[i].size].bits, i));
  return false;
}

bool Slicer::failOnBounds(Worker &w, const View &whole, size_t i) const {
  w.fail(FaultKind::OutOfBounds,
         strfmt("'{0}' is out of bounds: offset {1}, size {2} and stride {3} "
                "in dimension {4}, which has {5} elements",
                w.getOp()->getName(), w[dims[i].offset].bits,
                w[dims[i].size].bits, w[dims[i].stride].bits, i,
                whole.sizes[i]));
  return false;
}

static Flow failToFit(Worker &w, const View &source, ArrayRef<int64_t> sizes,
                      StringRef why) {
  return w.fail(
      FaultKind::ShapeMisfit,
      strfmt("'{0}' cannot give the shape [{1}] to a value of shape [{2}]: {3}",
             w.getOp()->getName(), joined(sizes), joined(source.sizes), why));
}

ViewPtr forall::reshape(Worker &w, const ViewPtr &source,
                        ArrayRef<int64_t> sizes) {
  w.machine.stepsLeft -= kShapedSteps;
  if (countElements(sizes) == countElements(source->sizes) &&
      llvm::all_of(sizes, [](int64_t size) { return size >= 0; })) {
    if (source->buffer->kind == Buffer::Constant)
      return View::whole(source->buffer, sizes);
    if (ViewPtr view = source->reshape(sizes))
      return view;
    if (!isa<BaseMemRefType>(w.getOp()->getResult(0).getType()))
      return View::whole(w.snapshot(*source)->buffer, sizes);
  }
  failToFit(w, *source, sizes,
            countElements(sizes) == countElements(source->sizes) &&
                    llvm::all_of(sizes, [](int64_t size) { return size >= 0; })
                ? "its elements are not evenly spaced in memory"
                : "the numbers of elements differ");
  return nullptr;
}

void forall::decodeCast(Decoder &d, Operation *op) {
  auto type = cast<ShapedType>(op->getResult(0).getType());
  if (type.hasRank())
    d.emit([source = d.slot(op->getOperand(0)), type](Worker &w) {
      const View &view = *w.view(source);
      if (succeeded(verifyCompatibleShape(view.sizes, type.getShape())))
        return Flow::Next;
      return w.fail(FaultKind::ShapeMisfit,
                    strfmt("'{0}' cannot make {1} from shape [{2}]",
                           w.getOp()->getName(), type, joined(view.sizes)));
    });
  d.emitForward();
}

void forall::decodeDim(Decoder &d, Operation *op) {
  d.emit([in = d.slots(op->getOperands()),
          out = d.slot(op->getResult(0))](Worker &w) {
    int64_t dim = 0;
    if (!w.observe(in[1], dim, "a dimension's number"))
      return Flow::Fault;
    const View &view = *w.view(in[0]);
    if (uint64_t(dim) >= view.rank())
      return w.fail(FaultKind::OutOfBounds,
                    strfmt("'{0}' is out of bounds: dimension {1} of {2}",
                           w.getOp()->getName(), dim, view.rank()));
    w[out] = {view.sizes[dim]};
    return Flow::Next;
  });
}

void forall::decodeFromElements(Decoder &d, Operation *op) {
  d.emit([in = d.slots(op->getOperands()), out = d.slot(op->getResult(0)),
          type = cast<ShapedType>(op->getResult(0).getType())](Worker &w) {
    ViewPtr result = w.allocate(type.getShape());
    if (result)
      llvm::transform(in, result->cells().begin(),
                      [&](Slot slot) { return w[slot]; });
    return w.give(out, result);
  });
}

void forall::decodeRank(Decoder &d, Operation *op) {
  d.emit([in = d.slot(op->getOperand(0)),
          out = d.slot(op->getResult(0))](Worker &w) {
    w[out] = {int64_t(w.view(in)->rank())};
    return Flow::Next;
  });
}

void forall::decodeReshape(Decoder &d, Operation *op) {
  d.emit([in = d.slots(op->getOperands()),
          out = d.slot(op->getResult(0))](Worker &w) {
    Shape sizes;
    ViewPtr list = w.read(in[1]);
    for (Scalar size : list->cells()) {
      if (size.poison)
        return nextIf(w.failOnPoison(size.poison, "a size"));
      sizes.push_back(size.bits);
    }
    return w.give(out, reshape(w, w.view(in[0]), sizes));
  });
}

/// The sizes that result from merging each of `groups`.
static Shape collapse(ArrayRef<int64_t> sizes,
                      ArrayRef<ReassociationIndices> groups) {
  return llvm::map_to_vector<4>(groups, [&](const ReassociationIndices &group) {
    return countElements(sizes.slice(group.front(), group.size()));
  });
}

void forall::emitCollapse(Decoder &d, Operation *op,
                          ArrayRef<ReassociationIndices> groups) {
  d.emit([in = d.slot(op->getOperand(0)), out = d.slot(op->getResult(0)),
          groups = llvm::to_vector(groups)](Worker &w) {
    return w.give(out,
                  reshape(w, w.view(in), collapse(w.view(in)->sizes, groups)));
  });
}

void forall::emitExpand(Decoder &d, Operation *op,
                        ArrayRef<ReassociationIndices> groups,
                        const Slots &sizeSlots) {
  d.emit([in = d.slot(op->getOperand(0)), out = d.slot(op->getResult(0)),
          groups = llvm::to_vector(groups), sizeSlots](Worker &w) {
    Shape sizes;
    if (!w.observe(sizeSlots, sizes, "a size"))
      return Flow::Fault;
    if (collapse(sizes, groups) != w.view(in)->sizes)
      return failToFit(w, *w.view(in), sizes,
                       strfmt("the groups of new sizes multiply to [{0}]",
                              joined(collapse(sizes, groups))));
    return w.give(out, reshape(w, w.view(in), sizes));
  });
}

void forall::emitLoad(Decoder &d, Value source, const Slots &indices,
                      Value result) {
  // In a raw buffer only the address counts, and beyond its end lie zeros.
  if (isRawBuffer(source.getType()))
    return d.emit([in = d.slot(source), indices,
                   out = d.slot(result)](Worker &w) {
      const View &view = *w.view(in);
      Shape point;
      if (!w.observe(indices, point, "an address"))
        return Flow::Fault;
      int64_t cell = view.locate(point), end = view.buffer->size();
      bool isChecked = view.rawEnd >= 0;
      if (uint64_t(cell) <
          uint64_t(isChecked ? std::min(view.rawEnd, end) : end))
        w[out] = w.load(*view.buffer, cell);
      else if (isChecked)
        w[out] = Scalar();
      else
        return w.fail(FaultKind::OutOfBounds,
                      "'memref.load' is beyond a raw buffer whose bounds are "
                      "not checked");
      return Flow::Next;
    });
  d.emit([in = d.slot(source), indices, out = d.slot(result)](Worker &w) {
    int64_t cell = 0;
    const View &view = *w.view(in);
    if (!w.locate(view, indices, cell))
      return Flow::Fault;
    w[out] = w.load(*view.buffer, cell);
    return Flow::Next;
  });
}

void forall::emitStore(Decoder &d, Value value, OpOperand &destination,
                       const Slots &indices, Value result) {
  d.emit([in = d.slot(value), init = d.init(destination), indices,
          out = result ? d.slot(result) : Slot()](Worker &w) {
    int64_t cell = 0;
    ViewPtr updated = init.isTensor ? w.update(init) : nullptr;
    const View &view = updated ? *updated : *w.view(init.slot);
    if (!w.locate(view, indices, cell))
      return Flow::Fault;
    w.store(*view.buffer, cell, w[in]);
    return out.isShaped ? w.give(out, std::move(updated)) : Flow::Next;
  });
}

std::function<Scalar(int64_t)> forall::readConstant(Attribute attribute) {
  auto elements = dyn_cast<ElementsAttr>(attribute);
  std::optional<ElementType> type =
      elements ? ElementType::get(elements.getType()) : std::nullopt;
  ArrayRef<char> data;
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute))
    data = dense.getRawData();
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute))
    data = resource.getData();
  if (!type || type->width % 8 ||
      int64_t(data.size()) != elements.getNumElements() * (type->width / 8))
    return nullptr;
  return [data, own = *type,
          isSingle = elements.getElementType().isF32()](int64_t cell) {
    uint64_t bits = 0;
    std::memcpy(&bits, &data[cell * (own.width / 8)], own.width / 8);
    auto single = llvm::bit_cast<float>(uint32_t(bits));
    return isSingle && !std::isnan(single) ? Scalar::ofFloat(single)
                                           : own.decode(bits);
  };
}

ViewPtr forall::makeConstant(Attribute attribute) {
  if (auto resource =
          dyn_cast_if_present<DenseResourceElementsAttr>(attribute)) {
    AsmResourceBlob *blob = resource.getRawHandle().getBlob();
    bool isSplat = false;
    if (!blob || !DenseElementsAttr::isValidRawBuffer(resource.getType(),
                                                      blob->getData(), isSplat))
      return nullptr;
    attribute = DenseElementsAttr::getFromRawBuffer(resource.getType(),
                                                    blob->getData());
  }
  auto dense = dyn_cast_if_present<DenseIntOrFPElementsAttr>(attribute);
  std::optional<ElementType> type =
      dense ? ElementType::get(dense.getType()) : std::nullopt;
  if (!type)
    return nullptr;
  auto buffer = llvm::makeIntrusiveRefCnt<Buffer>();
  int64_t count = dense.isSplat() ? 1 : dense.getNumElements();
  for (int64_t i = 0; i < count; ++i) {
    APInt bits = type->isFloat()
                     ? dense.getValues<APFloat>()[i].bitcastToAPInt()
                     : dense.getValues<APInt>()[i];
    buffer->cells.push_back(type->decode(bits.getZExtValue()));
  }
  ArrayRef<int64_t> shape = dense.getType().getShape();
  return View::make(std::move(buffer), 0, Shape(shape),
                    dense.isSplat() ? Shape(shape.size())
                                    : getDenseStrides(shape));
}
