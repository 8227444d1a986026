// IREE's ops that pick or order elements by a comparison in their region. One
// that its definition does not settle means what its lowering to loops does.

#include "oracles/ScalarKernel.h"
#include "oracles/dialects/Records.h"
#include "oracles/trials/sampling/Captures.h"

using namespace mlir;
using namespace forall;

using Coordinates = ArrayRef<int64_t>;

/// Its groups of operands are the values, perhaps their indices, the two inits
/// and perhaps the index of the first value.
static void decodeArgCompare(Decoder &d, ForeignOp op) {
  size_t dim = op.getInteger("dimension"),
         numInputs = 1 + op.getGroup(1).size();
  ForeignOp::require(dim < getRank(op[0]) &&
                     getRank(op[numInputs]) + 1 == getRank(op[0]));
  std::array types = {d.elementType(op[numInputs]),
                      d.elementType(op[numInputs + 1])};
  d.emit([dim, numInputs, types, region = ScalarRegion(d, op.getBody(2, 1)),
          in = d.slots(op->getOperands().take_front(numInputs + 2)),
          base = op.getGroup(4).empty() ? d.constant({})
                                        : d.slot(op.getGroup(4).front()),
          inits = std::array{d.init(op.getOperand(numInputs)),
                             d.init(op.getOperand(numInputs + 1))},
          out = std::array{getResultSlot(d, op, 0), getResultSlot(d, op, 1)}](
             Worker &w) {
    SmallVector<ViewPtr, 4> values = getValues(w, in);
    ScalarRegion::Bound isBetter = region.bind(w);
    int64_t first = getSteering(w, w[base], "an index");
    auto findBest = [=](Worker &w, Coordinates line) {
      std::array best = {loadChecked(w, *values[numInputs], line),
                         loadChecked(w, *values.back(), line)};
      for (Shape point = withCoordinate(line, dim, 0);
           point[dim] < values[0]->sizes[dim]; ++point[dim]) {
        Scalar value = loadChecked(w, *values[0], point),
               wins = isBetter(w, {value, best[0]}).front();
        Scalar index = numInputs > 1 ? loadChecked(w, *values[1], point)
                                     : types[1].fromInteger(first + point[dim]);
        best = {select(w, types[0], {wins, value, best[0]}),
                select(w, types[1], {wins, index, best[1]})};
      }
      return best;
    };
    return nextIf(llvm::all_of(llvm::seq(2), [&](int i) {
      ViewPtr result = w.define(
          values.back()->sizes,
          [findBest, i](Worker &w, Coordinates line) {
            return findBest(w, line)[i];
          },
          /*isDear=*/true);
      return w.replace(inits[i], isBetter.settle(w, result), out[i]) !=
             Flow::Fault;
    }));
  });
}

static bool isNaN(Scalar cell) {
  return !cell.poison && std::isnan(cell.asFloat());
}

/// The lowering makes as many passes as a line is long. Each swaps the
/// neighbours that the region does not find in order, which settles ties.
static void decodeSort(Decoder &d, ForeignOp op) {
  // In earlier releases, it has no inputs and sorts its inits.
  size_t numInputs = op.find("operandSegmentSizes") ? op.getGroup(0).size() : 0,
         dim = op.getInteger("dimension"),
         count = op->getNumOperands() - numInputs;
  ForeignOp::require(count > 0 && dim < getRank(op[0]) &&
                     (numInputs == 0 || numInputs == count));
  SmallVector<std::pair<Init, Slots>> outputs;
  for (size_t number : llvm::seq(count))
    outputs.emplace_back(d.init(op.getOperand(numInputs + number)),
                         getResultSlot(d, op, number));
  // The newer lowering may leave a NaN anywhere, and the rest out of order.
  SmallVector<bool> shunsNaN;
  for (Value operand : op->getOperands().take_front(numInputs))
    shunsNaN.push_back(d.elementType(operand).isFloat());
  d.emit([dim, outputs, shunsNaN,
          in = d.slots(op->getOperands().take_front(count)),
          region = ScalarRegion(d, op.getBody(2 * count, 1))](Worker &w) {
    SmallVector<ViewPtr> all;
    for (Slot source : in) {
      all.push_back(w.snapshot(*w.read(source)));
      if (!w.checkCopy(*all.back(), *all.front()))
        return Flow::Fault;
    }
    for (auto [shuns, own] : llvm::zip(shunsNaN, all))
      if (shuns && llvm::any_of(own->cells(), isNaN))
        return w.fail(Verdict::Unsupported, "a NaN has no place in a sort");
    ScalarRegion::Bound isInOrder = region.bind(w);
    const View &shape = *all.front();
    SmallVector<Scalar> pairs;
    forEachPoint(shape.sizes, [&](Coordinates pass) {
      int64_t stride = shape.strides[dim],
              cell = shape.locate(pass) - (pass[dim] * stride);
      for (int64_t i = 1; i < shape.sizes[dim]; ++i, cell += stride) {
        pairs.clear();
        for (const ViewPtr &own : all)
          pairs.append({own->cells()[cell], own->cells()[cell + stride]});
        if (!getSteering(w, isInOrder(w, pairs).front(), "a branch"))
          for (const ViewPtr &own : all)
            std::swap(own->cells()[cell], own->cells()[cell + stride]);
      }
    });
    for (auto [output, sorted] : llvm::zip_equal(outputs, all))
      if (w.replace(output.first, sorted, output.second) == Flow::Fault)
        return Flow::Fault;
    return Flow::Next;
  });
}

/// Each value in turn passes the kept ones, and changes places with any that it
/// beats. Of two equal values, the lower index is kept first.
static void decodeTopK(Decoder &d, ForeignOp op) {
  size_t dim = op.getInteger("dimension"), numInputs = op->getNumOperands() - 2;
  ForeignOp::require((numInputs == 1 || numInputs == 2) &&
                     dim < getRank(op[0]));
  d.emit([dim, numInputs, isFloat = d.elementType(op[0]).isFloat(),
          type = d.elementType(op[numInputs + 1]),
          region = ScalarRegion(d, op.getBody(2, 1)),
          in = d.slots(op->getOperands()),
          inits = std::array{d.init(op.getOperand(numInputs)),
                             d.init(op.getOperand(numInputs + 1))},
          out = std::array{getResultSlot(d, op, 0), getResultSlot(d, op, 1)}](
             Worker &w) {
    ViewPtr input = w.read(in[0]), places = w.read(in[numInputs - 1]),
            values = w.snapshot(*w.read(in[numInputs])),
            indices = w.snapshot(*w.read(in.back()));
    // A split reduction counts on the order of the values being total.
    if (isFloat && (llvm::any_of(w.snapshot(*input)->cells(), isNaN) ||
                    llvm::any_of(values->cells(), isNaN)))
      return w.fail(Verdict::Unsupported, "a NaN has no place in a sort");
    ScalarRegion::Bound compare = region.bind(w);
    auto beats = [&](Scalar lhs, Scalar rhs) {
      return getSteering(w, compare(w, {lhs, rhs}).front(), "a branch") != 0;
    };
    forEachPoint(input->sizes, [&](Coordinates point) {
      Scalar value = input->at(point),
             index = numInputs > 1 ? places->at(point)
                                   : type.fromInteger(point[dim]);
      Shape kept(point);
      for (kept[dim] = 0; kept[dim] < values->sizes[dim]; ++kept[dim]) {
        bool wins = beats(value, values->at(kept));
        if (wins || (!beats(values->at(kept), value) &&
                     getSteering(w, index, "a branch") <
                         getSteering(w, indices->at(kept), "a branch")))
          std::swap(index, indices->at(kept));
        if (wins)
          std::swap(value, values->at(kept));
      }
    });
    return nextIf(w.replace(inits[0], values, out[0]) != Flow::Fault &&
                  w.replace(inits[1], indices, out[1]) != Flow::Fault);
  });
}

static void relateArgCompare(SizeFacts &facts, ForeignOp op) {
  int64_t dim = op.getInteger("dimension"), rank = int64_t(getRank(op[0]));
  for (Value indices : op.getGroup(1))
    facts.equateShapes(indices, op[0]);
  for (auto [number, init] :
       llvm::enumerate(llvm::concat<Value>(op.getGroup(2), op.getGroup(3)))) {
    facts.equate(init, 0, op[0], 0, dim);
    facts.equate(init, dim, op[0], dim + 1, rank - dim - 1);
    if (number < op->getNumResults())
      facts.equateShapes(op->getResult(number), init);
  }
}

void forall::addSelectionOps(Semantics &s) {
  s.add(
      {.names = {"iree_linalg_ext.arg_compare", "iree_vector_ext.arg_compare"},
       .properties = {"dimension"},
       .decode = decodeArgCompare,
       .relateSizes = relateArgCompare});
  s.add({.names = {"iree_linalg_ext.sort"},
         .properties = {"dimension", "is_stable"},
         .decode = decodeSort,
         .relateSizes = [](SizeFacts &facts, ForeignOp op) {
           for (Value other : op->getOperands().drop_front())
             facts.equateShapes(other, op[0]);
           relateInits(facts, op);
         }});
  s.add({.names = {"iree_linalg_ext.topk"},
         .properties = {"dimension"},
         .decode = decodeTopK,
         .relateSizes = [](SizeFacts &facts, ForeignOp op) {
           size_t first = op->getNumOperands() - 2;
           facts.equateShapes(op[first - 1], op[0]);
           facts.equateShapes(op[first], op[0], op.getInteger("dimension"));
           facts.equateShapes(op[first + 1], op[first]);
           relateInits(facts, op);
         }});
}
