// `iree_linalg_ext.im2col`, which lays out the windows of a convolution as
// rows.

#include "oracles/dialects/Records.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace forall;

namespace {
/// The operands of one execution, or with `Slots`, where to find them.
template <typename List>
struct Im2colNumbers {
  /// By dimension of the output, in the order batch, M, K: where it starts, and
  /// the sizes of the coordinates that it is made of.
  List offsets;
  SmallVector<List> parts;
  /// Empty, or by dimension of the input and of the output.
  List inputLow, outputLow, outputHigh;
};

/// How the windows lie in the input.
struct Windows {
  explicit Windows(ForeignOp op);
  /// The place in the input for the coordinates of batch, M and K.
  Shape locate(ArrayRef<int64_t> coordinates) const;

  ArrayRef<int64_t> strides, dilations, batchDims, mDims, kOrder;
  Shape outputOrder;
  size_t inputRank;
};

class Im2col : Windows {
public:
  Im2col(Decoder &d, ForeignOp op);
  Flow operator()(Worker &w) const;

private:
  /// The place in the input, which may be in its padding.
  Shape findSource(const Im2colNumbers<Shape> &numbers,
                   ArrayRef<int64_t> point) const;

  bool isBeyondOutput(const Im2colNumbers<Shape> &numbers,
                      ArrayRef<int64_t> point) const;

  Im2colNumbers<Slots> slots;
  Slots padding, results;
  Slot input;
  Init init;
};
} // namespace

Windows::Windows(ForeignOp op)
    : strides(op.getList("strides")), dilations(op.getList("dilations")),
      batchDims(op.getList("batch_pos")), mDims(op.getList("m_pos")),
      kOrder(op.getList("input_k_perm")),
      outputOrder(op.find("output_perm")
                      ? Shape(op.getList("output_perm"))
                      : llvm::to_vector<4>(llvm::seq<int64_t>(getRank(op[1])))),
      inputRank(getRank(op[0])) {
  ForeignOp::require(
      outputOrder.size() == getRank(op[1]) &&
      llvm::all_equal({mDims.size(), strides.size(), dilations.size()}) &&
      isPermutationVector(kOrder) && isPermutationVector(outputOrder) &&
      kOrder.size() + batchDims.size() == inputRank &&
      llvm::all_of(llvm::concat<const int64_t>(batchDims, mDims),
                   [&](int64_t dim) { return uint64_t(dim) < inputRank; }));
}

Im2col::Im2col(Decoder &d, ForeignOp op)
    : Windows(op), padding(d.slots(op.getGroup(9))),
      results(d.slots(op->getResults())), input(d.slot(op[0])),
      init(d.init(op.getOperand(1))) {
  auto mix = [&](ArrayRef<int64_t> fixed, ValueRange dynamic) {
    ForeignOp::require(size_t(llvm::count(fixed, ShapedType::kDynamic)) <=
                       dynamic.size());
    return d.slots(fixed, dynamic);
  };
  slots = {mix(op.getList("static_offsets"), op.getGroup(3)),
           {},
           mix(op.getList("static_input_pad_low"), op.getGroup(5)),
           mix(op.getList("static_output_pad_low"), op.getGroup(7)),
           mix(op.getList("static_output_pad_high"), op.getGroup(8))};
  ValueRange dynamic = op.getGroup(4);
  size_t numCoordinates = 0;
  for (Attribute list : op.get<ArrayAttr>("static_output_sizes")) {
    auto sizes = dyn_cast<DenseI64ArrayAttr>(list);
    ForeignOp::require(sizes && !sizes.empty());
    numCoordinates += slots.parts.emplace_back(mix(sizes, dynamic)).size();
    dynamic = dynamic.drop_front(
        llvm::count(sizes.asArrayRef(), ShapedType::kDynamic));
  }
  ForeignOp::require(llvm::all_equal({slots.offsets.size(), slots.parts.size(),
                                      outputOrder.size()}) &&
                     numCoordinates == inputRank + mDims.size());
}

Shape Windows::locate(ArrayRef<int64_t> coordinates) const {
  // The K coordinates are a place in the window, or a channel.
  Shape window(kOrder.size()), place(inputRank);
  for (auto [dim, coordinate] :
       llvm::zip_equal(kOrder, coordinates.take_back(kOrder.size())))
    window[dim] = coordinate;
  const int64_t *next = window.begin();
  Shape steps;
  for (size_t dim = 0; dim < inputRank; ++dim) {
    if (llvm::is_contained(mDims, int64_t(dim)))
      steps.push_back(*next++);
    else if (!llvm::is_contained(batchDims, int64_t(dim)))
      place[dim] = *next++;
  }
  for (auto [i, dim] : llvm::enumerate(batchDims))
    place[dim] = coordinates[i];
  for (auto [i, dim] : llvm::enumerate(mDims))
    place[dim] = (coordinates[batchDims.size() + i] * strides[i]) +
                 (steps[i] * dilations[i]);
  return place;
}

Shape Im2col::findSource(const Im2colNumbers<Shape> &numbers,
                         ArrayRef<int64_t> point) const {
  Shape positions = numbers.offsets, coordinates;
  for (auto [dim, coordinate] : llvm::zip_equal(outputOrder, point))
    positions[dim] += coordinate;
  for (auto [position, sizes] : llvm::zip_equal(positions, numbers.parts))
    llvm::append_range(
        coordinates, mlir::delinearize(position, computeSuffixProduct(sizes)));
  Shape place = locate(coordinates);
  for (auto [coordinate, low] : llvm::zip(place, numbers.inputLow))
    coordinate -= low;
  return place;
}

bool Im2col::isBeyondOutput(const Im2colNumbers<Shape> &numbers,
                            ArrayRef<int64_t> point) const {
  return llvm::any_of(llvm::zip_equal(outputOrder, point), [&](auto item) {
    auto [dim, coordinate] = item;
    int64_t position = numbers.offsets[dim] + coordinate;
    return position < 0 || position >= countElements(numbers.parts[dim]);
  });
}

Flow Im2col::operator()(Worker &w) const {
  auto read = [&](ArrayRef<Slot> list) {
    Shape values;
    Worker::require(w.observe(list, values, "an address"));
    return values;
  };
  Im2colNumbers<Shape> numbers{
      read(slots.offsets), llvm::map_to_vector(slots.parts, read),
      read(slots.inputLow), read(slots.outputLow), read(slots.outputHigh)};
  Shape sizes = w.view(init.slot)->sizes;
  for (ArrayRef<int64_t> part : numbers.parts)
    if (*llvm::min_element(part) <= 0 && countElements(sizes) > 0)
      return w.fail(
          Verdict::Undefined,
          "'iree_linalg_ext.im2col' has an output size that is not positive");
  std::optional<Scalar> pad =
      padding.empty() ? std::nullopt : std::optional(w[padding.front()]);
  return w.replace(
      init,
      w.define(sizes,
               [this, numbers, sizes, pad, source = w.getValue(input)](
                   Worker &w, ArrayRef<int64_t> point) {
                 w.spend(kKeptCellSteps);
                 for (auto [coordinate, size, low, high] : llvm::zip(
                          point, sizes, numbers.outputLow, numbers.outputHigh))
                   if (pad && (coordinate < low || coordinate >= size - high))
                     return *pad;
                 Shape place = findSource(numbers, point);
                 // Without padding of the input, the op does not say what lies
                 // outside it.
                 bool isPadded = pad && !(numbers.inputLow.empty() &&
                                          w.machine.options.strictShapes);
                 Scalar value = isPadded && !source->contains(place)
                                    ? *pad
                                    : loadChecked(w, *source, place);
                 return w.machine.options.strictShapes &&
                                isBeyondOutput(numbers, point)
                            ? w.makePoison("a place beyond its output sizes")
                            : value;
               }),
      results);
}

/// Up to IREE 3.11, all of M is one number, and so is all of K. The sizes of
/// their coordinates come from the input.
static void decodeFlatIm2col(Decoder &d, ForeignOp op) {
  Windows windows(op);
  SmallVector<Slots> lists;
  for (auto [number, name] : llvm::enumerate(ArrayRef<StringRef>{
           "kernel_size", "m_offset", "m_strides", "k_offset", "k_strides"})) {
    ArrayRef<int64_t> fixed = op.getList("static_" + name.str());
    ForeignOp::require(size_t(llvm::count(fixed, ShapedType::kDynamic)) ==
                       op.getGroup(2 + number).size());
    lists.push_back(d.slots(fixed, op.getGroup(2 + number)));
  }
  ForeignOp::require(lists[0].size() == windows.mDims.size() &&
                     lists[1].size() == lists[2].size() &&
                     lists[3].size() == lists[4].size() &&
                     llvm::is_sorted(op.getList("k_pos")) &&
                     windows.batchDims.size() + lists[1].size() +
                             lists[3].size() ==
                         getRank(op[1]));
  d.emit([windows, lists, input = d.slot(op[0]),
          init = d.init(op.getOperand(1)),
          results = d.slots(op->getResults())](Worker &w) {
    std::array<Shape, 5> numbers;
    for (auto [list, values] : llvm::zip_equal(lists, numbers))
      if (!w.observe(list, values, "an address"))
        return Flow::Fault;
    ViewPtr source = w.getValue(input);
    Shape mSizes, kSizes, all = source->sizes;
    for (auto [dim, kernel, stride, dilation] : llvm::zip_equal(
             windows.mDims, numbers[0], windows.strides, windows.dilations)) {
      mSizes.push_back(
          llvm::divideFloorSigned(all[dim] - 1 - ((kernel - 1) * dilation),
                                  std::max<int64_t>(stride, 1)) +
          1);
      all[dim] = kernel;
    }
    for (auto [dim, size] : llvm::enumerate(all))
      if (!llvm::is_contained(windows.batchDims, int64_t(dim)))
        kSizes.push_back(size);
    kSizes = project(kSizes, windows.kOrder);
    Shape sizes = w.view(init.slot)->sizes;
    if (countElements(sizes) > 0 &&
        llvm::any_of(llvm::concat<int64_t>(mSizes, kSizes),
                     [](int64_t size) { return size <= 0; }))
      return w.fail(FaultKind::ShapeMisfit,
                    "'iree_linalg_ext.im2col' has no whole window");
    auto element = [=](Worker &asker, ArrayRef<int64_t> point) {
      asker.spend(kKeptCellSteps);
      Shape positions(point.size());
      for (auto [dim, coordinate] : llvm::zip_equal(windows.outputOrder, point))
        positions[dim] = coordinate;
      ArrayRef<int64_t> rest =
          ArrayRef(positions).drop_front(windows.batchDims.size());
      Shape coordinates(ArrayRef(positions).drop_back(rest.size()));
      for (size_t first : {1, 3}) {
        int64_t flat = 0;
        for (auto [offset, stride] :
             llvm::zip_equal(numbers[first], numbers[first + 1]))
          flat += (offset + rest.consume_front()) * stride;
        llvm::append_range(
            coordinates,
            mlir::delinearize(
                flat, computeSuffixProduct(first == 1 ? mSizes : kSizes)));
      }
      return loadChecked(asker, *source, windows.locate(coordinates));
    };
    return w.replace(init, w.define(sizes, element), results);
  });
}

/// Each dimension of the input is one of the batch, the image or the channels.
static void verifyPositions(ForeignOp op) {
  Shape all = llvm::to_vector<4>(llvm::concat<const int64_t>(
      op.getList("batch_pos"), op.getList("m_pos"), op.getList("k_pos")));
  ForeignOp::demand(
      all.size() == getRank(op[0]) && isPermutationVector(all),
      "does not name each dimension once in batch_pos, m_pos and k_pos");
}

void forall::addIm2colOp(Semantics &s) {
  s.add({.names = {"iree_linalg_ext.im2col"},
         .properties = {"strides", "dilations", "static_kernel_size",
                        "static_offsets", "static_output_sizes", "batch_pos",
                        "m_pos", "k_pos", "input_k_perm", "output_perm",
                        "static_input_pad_low", "static_input_pad_high",
                        "static_output_pad_low", "static_output_pad_high",
                        "static_m_offset", "static_m_strides",
                        "static_k_offset", "static_k_strides"},
         .decode =
             [](Decoder &d, ForeignOp op) {
               if (op.find("static_m_offset"))
                 decodeFlatIm2col(d, op);
               else
                 d.emit(Im2col(d, op));
             },
         .verify = verifyPositions,
         .relateSizes =
             [](SizeFacts &facts, ForeignOp op) {
               for (Value result : op->getResults())
                 facts.equateShapes(result, op[1]);
             }});
}
