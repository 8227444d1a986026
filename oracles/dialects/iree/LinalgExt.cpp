// The ops of the iree_linalg_ext dialect that have no file of their own. One
// that its definition does not settle means what its lowering to loops does.

#include "oracles/ScalarKernel.h"
#include "oracles/dialects/Records.h"
#include "oracles/trials/sampling/Captures.h"

using namespace mlir;
using namespace forall;

using Coordinates = ArrayRef<int64_t>;

namespace {
/// How a gather or a scatter relates a list of slices to the tensor that they
/// are slices of. Its operands are one of those, the indices, perhaps a mask,
/// and the other.
class IndexedSlices {
public:
  IndexedSlices(ForeignOp op, Value list, Value whole)
      : dims(op.getList("dimension_map")), rank(getRank(whole)),
        batchRank(getRank(list) + dims.size() - rank),
        hasDepth(getRank(op[1]) > batchRank) {
    ForeignOp::require(
        (op->getNumOperands() == 3 || op->getNumOperands() == 4) &&
        dims.size() <= rank && batchRank <= getRank(list) &&
        getRank(op[1]) == batchRank + hasDepth &&
        (op->getNumOperands() == 3 || getRank(op[2]) == batchRank) &&
        llvm::all_of(dims, [&](int64_t dim) { return uint64_t(dim) < rank; }));
  }

  /// The place in the whole of `point` of the list, unless that is masked out.
  /// `steering` are the indices and perhaps the mask.
  std::optional<Shape> locate(Worker &w, ArrayRef<ViewPtr> steering,
                              Coordinates point) const {
    Shape batch(point.take_front(batchRank)), place(dims.size());
    // Only the lowest bit of a mask counts.
    if (steering.size() > 1 &&
        !(getSteering(w, loadChecked(w, *steering[1], batch), "a mask") & 1))
      return std::nullopt;
    llvm::append_range(place, point.drop_front(batchRank));
    batch.resize(batchRank + hasDepth);
    for (auto [i, dim] : llvm::enumerate(dims)) {
      if (hasDepth)
        batch.back() = int64_t(i);
      place[dim] +=
          getSteering(w, loadChecked(w, *steering[0], batch), "an address");
    }
    return place;
  }

  /// The indices and the mask have the batch of the list, and no slice is
  /// larger than the whole.
  void relate(SizeFacts &facts, ForeignOp op, Value list, Value whole) const {
    for (Value steering : op->getOperands().drop_front().drop_back())
      facts.equate(steering, 0, list, 0, int64_t(batchRank));
    for (size_t dim = dims.size(); dim < rank; ++dim)
      facts.push_back({{list, batchRank + dim - dims.size()},
                       {whole, dim},
                       /*isBound=*/true});
    relateInits(facts, op);
  }

private:
  ArrayRef<int64_t> dims;
  size_t rank, batchRank;
  bool hasDepth;
};
} // namespace

static void decodeSliceGather(Decoder &d, ForeignOp op) {
  OpOperand &output = op.getOperand(op->getNumOperands() - 1);
  d.emit([slices = IndexedSlices(op, output.get(), op[0]),
          in = d.slots(op->getOperands()), init = d.init(output),
          out = getResultSlot(d, op)](Worker &w) {
    SmallVector<ViewPtr, 4> values = getValues(w, in);
    return w.replace(
        init,
        w.define(values.back()->sizes,
                 [&slices, values](Worker &w, Coordinates point) {
                   std::optional<Shape> place = slices.locate(
                       w, ArrayRef(values).drop_front().drop_back(), point);
                   return place ? loadChecked(w, *values.front(), *place)
                                : w.load(*values.back(), point);
                 }),
        out);
  });
}

static void decodeSliceScatter(Decoder &d, ForeignOp op) {
  OpOperand &original = op.getOperand(op->getNumOperands() - 1);
  IndexedSlices slices(op, op[0], original.get());
  d.emit([slices, isUnique = op.getTree("unique_indices").word != "false",
          region = ScalarRegion(d, op.getBody(2, 1)),
          in = d.slots(op->getOperands().drop_back()), init = d.init(original),
          out = getResultSlot(d, op)](Worker &w) {
    SmallVector<ViewPtr, 4> values = getValues(w, in);
    ScalarRegion::Bound combine = region.bind(w);
    ViewPtr whole = w.update(init);
    llvm::DenseSet<int64_t> written;
    forEachPoint(values.front()->sizes, [&](Coordinates point) {
      w.spend(kKeptCellSteps);
      std::optional<Shape> place =
          slices.locate(w, ArrayRef(values).drop_front(), point);
      if (!place)
        return;
      Scalar value = combine(w, {w.load(*values.front(), point),
                                 loadChecked(w, *whole, *place)})
                         .front();
      if (isUnique && !written.insert(whole->locate(*place)).second)
        value = w.makePoison("an element with two updates");
      w.store(*whole->buffer, whole->locate(*place), value);
    });
    return out.empty() ? Flow::Next : w.give(out.front(), std::move(whole));
  });
}

/// An exclusive scan starts from the accumulator, which ends as the last
/// output.
static void decodeScan(Decoder &d, ForeignOp op) {
  size_t dim = op.getInteger("dimension");
  ForeignOp::require(dim < getRank(op[0]) && getRank(op[1]) == getRank(op[0]) &&
                     getRank(op[2]) + 1 == getRank(op[0]));
  d.emit([dim, isInclusive = op.get<BoolAttr>("inclusive").getValue(),
          region = ScalarRegion(d, op.getBody(2, 1)),
          in = d.slots(op->getOperands()),
          inits =
              std::array{d.init(op.getOperand(1)), d.init(op.getOperand(2))},
          out = std::array{getResultSlot(d, op, 0), getResultSlot(d, op, 1)}](
             Worker &w) {
    ViewPtr input = w.getValue(in[0]), start = w.getValue(in[2]);
    if (!w.checkCopy(*input, *w.view(in[1])))
      return Flow::Fault;
    ScalarRegion::Bound combine = region.bind(w);
    // By line, how far it has been summed, and to what.
    auto reached =
        std::make_shared<llvm::DenseMap<int64_t, std::pair<int64_t, Scalar>>>();
    ViewPtr sums = combine.settle(
        w, w.define(input->sizes, [=](Worker &w, Coordinates point) {
          Shape line(point);
          line.erase(line.begin() + dim);
          auto [done, sum] = reached->lookup(start->locate(line));
          if (done == 0 || done > point[dim]) {
            done = 0;
            sum = isInclusive ? w.load(*input, withCoordinate(line, dim, 0))
                              : loadChecked(w, *start, line);
          }
          for (; done < point[dim]; ++done)
            sum = combine(w, {sum, w.load(*input,
                                          withCoordinate(line, dim,
                                                         done + isInclusive))})
                      .front();
          (*reached)[start->locate(line)] = {done, sum};
          return sum;
        }));
    if (w.replace(inits[0], sums, out[0]) == Flow::Fault)
      return Flow::Fault;
    return w.replace(
        inits[1],
        w.define(start->sizes,
                 [=](Worker &w, Coordinates line) {
                   // IREE's lowerings disagree on whether one element alone is
                   // stored.
                   if (sums->sizes[dim] == 1 && isInclusive)
                     return w.makePoison("an undefined result");
                   return sums->sizes[dim]
                              ? loadChecked(
                                    w, *sums,
                                    withCoordinate(line, dim,
                                                   sums->sizes[dim] - 1))
                              : w.load(*start, line);
                 }),
        out[1]);
  });
}

/// All but the last of what a region has yielded.
static Shape getMappedPlace(Worker &w, ArrayRef<Scalar> yielded) {
  return llvm::map_to_vector<4>(yielded.drop_back(), [&](Scalar index) {
    return getSteering(w, index, "an address");
  });
}

/// The region gives the place of an element, and whether it is stored.
static void decodeMapStore(Decoder &d, ForeignOp op) {
  d.emit(
      [region = ScalarRegion(d, op.getBody(getRank(op[0]), getRank(op[1]) + 1)),
       in = d.slot(op[0]), init = d.init(op.getOperand(1)),
       out = getResultSlot(d, op)](Worker &w) {
        ViewPtr input = w.getValue(in), whole = w.update(init);
        if (countElements(input->sizes) > w.machine.stepsLeft / kKeptCellSteps)
          return w.failOnSteps();
        ScalarRegion::Bound map = region.bind(w);
        forEachPoint(input->sizes, [&](Coordinates point) {
          ScalarRegion::Results yielded = map.at(w, point);
          if (!getSteering(w, yielded.back(), "a mask"))
            return;
          Shape place = getMappedPlace(w, yielded);
          Worker::require(w.checkBounds(*whole, place));
          w.store(*whole->buffer, whole->locate(place), w.load(*input, point));
        });
        return out.empty() ? Flow::Next : w.give(out.front(), std::move(whole));
      });
}

/// The region gives the place of an element, and its value if that is outside.
static void decodeMapLoad(Decoder &d, ForeignOp op) {
  d.emit([region =
              ScalarRegion(d, op.getBody(getRank(op[1]), getRank(op[0]) + 1)),
          in = d.slot(op[0]), init = d.init(op.getOperand(1)),
          out = getResultSlot(d, op)](Worker &w) {
    ScalarRegion::Bound map = region.bind(w);
    ViewPtr result =
        w.define(w.view(init.slot)->sizes,
                 [map, source = w.getValue(in)](Worker &w, Coordinates point) {
                   ScalarRegion::Results yielded = map.at(w, point);
                   Shape place = getMappedPlace(w, yielded);
                   return source->contains(place) ? w.load(*source, place)
                                                  : yielded.back();
                 });
    return w.replace(init, map.settle(w, result), out);
  });
}

/// One stage of an FFT along the last dimension. Its operands are the stage,
/// perhaps the parts of its roots of unity, and the parts of the signal.
static void decodeFft(Decoder &d, ForeignOp op) {
  size_t first = op->getNumOperands() - 2;
  ElementType type = d.elementType(op[first]);
  ForeignOp::require((first == 1 || first == 3) && type.isFloat() &&
                     getRank(op[first]) > 0);
  if (first == 1)
    d.noteOpenPrecision();
  d.emit([first, type, add = getKernel("arith.addf", type),
          subtract = getKernel("arith.subf", type),
          multiply = getKernel("arith.mulf", type),
          in = d.slots(op->getOperands()),
          inits = std::array{d.init(op.getOperand(first)),
                             d.init(op.getOperand(first + 1))},
          out = std::array{getResultSlot(d, op, 0), getResultSlot(d, op, 1)}](
             Worker &w) {
    int64_t stage = getSteering(w, w[in[0]], "a size");
    ViewPtr real = w.snapshot(*w.read(in[first])),
            imaginary = w.snapshot(*w.read(in[first + 1]));
    if (stage < 1 || stage > 32 || real->sizes.back() % (int64_t(1) << stage))
      return w.fail(
          FaultKind::ShapeMisfit,
          strfmt("'iree_linalg_ext.fft' has no stage {0} for a length of {1}",
                 stage, real->sizes.back()));
    int64_t half = int64_t(1) << (stage - 1);
    if (first > 1 && (w.view(in[1])->sizes != Shape{half} ||
                      w.view(in[2])->sizes != Shape{half}))
      return w.fail(FaultKind::ShapeMisfit,
                    strfmt("'iree_linalg_ext.fft' needs {0} coefficients of "
                           "each kind for its stage",
                           half));
    MutableArrayRef<Scalar> x = real->cells(), y = imaginary->cells();
    w.spend(int64_t(x.size()) * kEmulatedSteps);
    for (int64_t low : llvm::seq(int64_t(x.size()))) {
      if (low & half)
        continue;
      double angle = -llvm::numbers::pi * double(low % half) / double(half);
      Scalar c = first > 1 ? loadChecked(w, *w.view(in[1]), low % half)
                           : Scalar::ofFloat(type.round(std::cos(angle))),
             s = first > 1 ? loadChecked(w, *w.view(in[2]), low % half)
                           : Scalar::ofFloat(type.round(std::sin(angle)));
      int64_t high = low + half;
      Scalar u = subtract(
                 w, {multiply(w, {c, x[high]}), multiply(w, {s, y[high]})}),
             v = add(w, {multiply(w, {c, y[high]}), multiply(w, {s, x[high]})});
      x[high] = subtract(w, {x[low], u});
      y[high] = subtract(w, {y[low], v});
      x[low] = add(w, {x[low], u});
      y[low] = add(w, {y[low], v});
    }
    return nextIf(w.replace(inits[0], real, out[0]) != Flow::Fault &&
                  w.replace(inits[1], imaginary, out[1]) != Flow::Fault);
  });
}

/// The offset of that tile.
static void decodeTileIndex(Decoder &d, ForeignOp op) {
  Operation *parent = op->getParentOp();
  while (parent && parent->getName().getDialectNamespace() != "iree_linalg_ext")
    parent = parent->getParentOp();
  ForeignOp::require(parent && isNamed(parent, "iree_linalg_ext.custom_op"),
                     "has semantics here only in a custom op");
  d.alias(op.getResult(), d.constant({}));
}

/// Its body has to yield tensors of the sizes of its inits.
static void decodeCustomOp(Decoder &d, ForeignOp op) {
  ForeignOp::require(op->getNumResults() <= op->getNumOperands());
  SmallVector<Slots> sizes;
  for (Value init : op->getOperands().take_back(op->getNumResults())) {
    Slots &own = sizes.emplace_back();
    std::generate_n(std::back_inserter(own), getRank(init),
                    [&] { return d.newSlot(); });
    d.emit([own, in = d.slot(init)](Worker &w) {
      for (auto [dim, slot] : llvm::enumerate(own))
        w[slot] = {w.view(in)->sizes[dim]};
      return Flow::Next;
    });
  }
  decodeInlineBody(d, op);
  d.emit([sizes, out = d.slots(op->getResults())](Worker &w) {
    for (auto [own, result] : llvm::zip_equal(sizes, out))
      if (!own.empty() &&
          !std::ranges::equal(own, w.view(result)->sizes, {},
                              [&](Slot size) { return w[size].bits; }))
        return w.fail(
            FaultKind::ShapeMisfit,
            "'iree_linalg_ext.custom_op' yields other sizes than its init has");
    return Flow::Next;
  });
}

static void relateScan(SizeFacts &facts, ForeignOp op) {
  int64_t dim = op.getInteger("dimension");
  facts.equateShapes(op[1], op[0]);
  facts.equate(op[2], 0, op[0], 0, dim);
  facts.equate(op[2], dim, op[0], dim + 1, int64_t(getRank(op[2])) - dim);
  relateInits(facts, op);
}

void forall::addLinalgExtOps(Semantics &s) {
  s.add({.names = {"iree_linalg_ext.gather"},
         .properties = {"dimension_map"},
         .decode = decodeSliceGather,
         .relateSizes = [](SizeFacts &facts, ForeignOp op) {
           Value list = op[op->getNumOperands() - 1];
           IndexedSlices(op, list, op[0]).relate(facts, op, list, op[0]);
         }});
  s.add({.names = {"iree_linalg_ext.scatter"},
         .properties = {"dimension_map", "unique_indices"},
         .decode = decodeSliceScatter,
         .relateSizes = [](SizeFacts &facts, ForeignOp op) {
           Value whole = op[op->getNumOperands() - 1];
           IndexedSlices(op, op[0], whole).relate(facts, op, op[0], whole);
         }});
  s.add({.names = {"iree_linalg_ext.scan"},
         .properties = {"dimension", "inclusive"},
         .decode = decodeScan,
         .relateSizes = relateScan});
  s.add({.names = {"iree_linalg_ext.map_store", "iree_linalg_ext.map_scatter"},
         .decode = decodeMapStore,
         .relateSizes = relateInits});
  s.add({.names = {"iree_linalg_ext.map_load", "iree_linalg_ext.map_gather"},
         .decode = decodeMapLoad,
         .relateSizes = relateInits});
  s.add({.names = {"iree_linalg_ext.fft"},
         .decode = decodeFft,
         .relateSizes = [](SizeFacts &facts, ForeignOp op) {
           facts.equateShapes(op[op->getNumOperands() - 1],
                              op[op->getNumOperands() - 2]);
           relateInits(facts, op);
         }});
  s.add({.names = {"iree_linalg_ext.custom_op"},
         .properties = {"indexing_maps", "iterator_types"},
         .decode = decodeCustomOp,
         .relateSizes = relateByMaps});
  s.add({.names = {"iree_linalg_ext.index"},
         .properties = {"dim"},
         .decode = decodeTileIndex});
  for (StringRef name :
       {"iree_linalg_ext.yield", "iree_linalg_ext.quantize_affine",
        "iree_linalg_ext.dequantize_affine"})
    s.add(name, nullptr);
}
