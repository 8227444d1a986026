// The reductions, scans and products of the vector dialect.

#include "oracles/dialects/VectorElements.h"
#include "oracles/interpreter/Contraction.h"
#include "oracles/interpreter/Slices.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace forall;

/// Emits a reduction over the points of `domain` that the mask lets in. The
/// `term` of a point goes to the element of `result` that `kept` selects.
static void emitReduction(Decoder &d, Value result, Value accumulator,
                          vector::CombiningKind kind, Shape domain, Shape kept,
                          std::function<Scalar(Worker &, Point)> term) {
  ScalarKernel combine =
      getCombiner(stringifyEnum(kind), d.elementType(result));
  if (combine.to.isFloat()) {
    combine.flags = KernelFlags::of(result.getDefiningOp());
    combine.flags.isCombiner = true;
    // A reduction is in no fixed order anyway.
    d.noteFlags(combine.flags.getPromises(),
                combine.flags.getLiberties() & ~1U);
  }
  d.emit([combine,
          neutral = getNeutral(stringifyEnum(kind), d.elementType(result)),
          start =
              accumulator ? std::optional(d.slot(accumulator)) : std::nullopt,
          mask = d.mask, shape = shapeOf(result), out = d.slot(result),
          domain = std::move(domain), kept = std::move(kept),
          term = std::move(term)](Worker &w) {
    ViewPtr totals = w.allocate(shape);
    if (!totals)
      return Flow::Fault;
    std::vector<bool> started(totals->cells().size(), start.has_value());
    llvm::fill(totals->cells(), neutral);
    if (start)
      forEachPoint(shape, [&](Point point) {
        totals->at(point) = elementOf(w, *start, point);
      });
    w.machine.stepsLeft -= countElements(domain) * (mask ? kEmulatedSteps : 1);
    forEachPoint(domain, [&](Point point) {
      Scalar on = mask ? elementOf(w, *mask, point) : Scalar{1};
      if (on.poison == kAbstract)
        on = w.abort(Verdict::Unsupported, "a mask depends on data");
      if (!on.poison && !on.bits)
        return;
      int64_t cell = totals->locate(llvm::map_to_vector<4>(
          kept, [&](int64_t dim) { return point[dim]; }));
      Scalar value = on.poison ? on : term(w, point);
      Scalar &total = totals->cells()[cell];
      total = started[cell] ? combine(w, {total, value}) : value;
      started[cell] = true;
    });
    if (out.isShaped)
      return w.give(out, totals);
    w[out] = totals->cells().front();
    return Flow::Next;
  });
}

static void emitPlainReduction(Decoder &d, Value result, Value source,
                               Value accumulator, vector::CombiningKind kind,
                               Point reducedDims) {
  Shape kept;
  for (int64_t dim : llvm::seq<int64_t>(int64_t(shapeOf(source).size())))
    if (!llvm::is_contained(reducedDims, dim))
      kept.push_back(dim);
  emitReduction(d, result, accumulator, kind, Shape(shapeOf(source)), kept,
                [in = d.slot(source)](Worker &w, Point point) {
                  return elementOf(w, in, point);
                });
}

static void decodeReduction(Decoder &d, vector::ReductionOp op) {
  emitPlainReduction(d, op, op.getVector(), op.getAcc(), op.getKind(), 0);
}

static void decodeMultiReduction(Decoder &d, vector::MultiDimReductionOp op) {
  emitPlainReduction(d, op, op.getSource(), op.getAcc(), op.getKind(),
                     op.getReductionDims());
}

/// Emits code that goes on at `end`, unless the run takes the plain loops.
static void emitTightContraction(Decoder &d, Operation *op, Value accumulator,
                                 const Shape &domain,
                                 const std::array<Shape, 3> &dims, Label end) {
  ElementType type = d.elementType(accumulator);
  ProductBody body{
      .multiply = getKernel(type.isFloat() ? "arith.mulf" : "arith.muli", type),
      .add = getCombiner("add", type)};
  const Value operands[] = {op->getOperand(0), op->getOperand(1), accumulator};
  std::array<LinearAccess, 3> accesses;
  for (auto [side, operand] : llvm::enumerate(operands)) {
    if (!isa<VectorType>(operand.getType()))
      return;
    accesses[side].steps.resize(domain.size());
    for (auto [dim, stride] :
         llvm::zip_equal(dims[side], getDenseStrides(shapeOf(operand))))
      accesses[side].steps[dim] = stride;
    if (side < 2 && d.elementType(operand) != type)
      body.conversions[side].push_back(
          getPromotion(d.elementType(operand), type));
  }
  d.emit([body = std::move(body), accesses, domain, end, in = d.slots(operands),
          out = d.slot(op->getResult(0))](Worker &w) {
    if (w.machine.options.usesPlainLoops)
      return Flow::Next;
    ViewPtr sums = w.snapshot(*w.view(in[2]));
    std::array<LinearAccess, 3> own = accesses;
    own[0].buffer = w.view(in[0])->buffer.get();
    own[1].buffer = w.view(in[1])->buffer.get();
    own[2].buffer = sums->buffer.get();
    if (w.machine.options.footprint)
      w.noteWrite(*sums);
    else
      contract(w, body, domain, own[0], own[1], own[2]);
    w.view(out) = std::move(sums);
    return w.jump(end);
  });
}

/// Emits a sum of products, whose factors take their coordinates from `dims`.
static void emitContraction(Decoder &d, Operation *op, Value accumulator,
                            vector::CombiningKind kind,
                            const std::array<Shape, 3> &dims) {
  Shape domain;
  for (auto [operand, own] : llvm::zip(op->getOperands().take_front(2), dims))
    for (auto [dim, size] : llvm::zip_equal(own, shapeOf(operand))) {
      domain.resize(std::max<size_t>(domain.size(), dim + 1));
      domain[dim] = size;
    }
  Value result = op->getResult(0);
  ElementType type = d.elementType(result);
  Label end = d.newLabel();
  if (accumulator && !d.mask && kind == vector::CombiningKind::ADD)
    emitTightContraction(d, op, accumulator, domain, dims, end);
  emitReduction(
      d, result, accumulator, kind, domain, dims[2],
      [multiply = getKernel(type.isFloat() ? "arith.mulf" : "arith.muli", type),
       promote = getPromotion(d.elementType(op->getOperand(0)), type), dims,
       in = d.slots(op->getOperands())](Worker &w, Point point) {
        Operands factors;
        for (int i : {0, 1})
          factors[i] = elementOf(
              w, in[i], llvm::map_to_vector<4>(dims[i], [&](int64_t dim) {
                return point[dim];
              }));
        if (promote.from != promote.to)
          for (int i : {0, 1})
            factors[i] = promote(w, {factors[i]});
        return multiply(w, factors);
      });
  d.bind(end);
}

static void decodeContract(Decoder &d, vector::ContractionOp op) {
  std::array<Shape, 3> dims;
  for (auto [own, map] : llvm::zip_equal(dims, op.getIndexingMapsArray()))
    for (unsigned i = 0; i < map.getNumResults(); ++i)
      own.push_back(map.getDimPosition(i));
  emitContraction(d, op, op.getAcc(), op.getKind(), dims);
}

static void decodeOuterProduct(Decoder &d, vector::OuterProductOp op) {
  bool scales = shapeOf(op.getRhs()).empty();
  emitContraction(
      d, op, op.getAcc(), op.getKind(),
      {Shape{0}, scales ? Shape() : Shape{1}, scales ? Shape{0} : Shape{0, 1}});
}

static void decodeFma(Decoder &d, vector::FMAOp op) {
  ScalarKernel kernel = getKernel("math.fma", d.elementType(op));
  kernel.numOperands = 3;
  emitElementwise(d, op.getOperands(), op, kernel);
}

/// An inclusive scan ignores the initial value.
static void decodeVectorScan(Decoder &d, vector::ScanOp op) {
  auto scan = [combine = getCombiner(stringifyEnum(op.getKind()),
                                     d.elementType(op.getSource())),
               in = d.slots(op.getOperands()), dim = op.getReductionDim(),
               isInclusive = op.getInclusive()](Worker &w, Point point) {
    Shape from(point), line(point);
    line.erase(line.begin() + dim);
    from[dim] = 0;
    Scalar total =
        isInclusive ? elementOf(w, in[0], from) : elementOf(w, in[1], line);
    for (from[dim] = isInclusive; from[dim] < point[dim] + isInclusive;
         ++from[dim])
      total = combine(w, {total, elementOf(w, in[0], from)});
    return total;
  };
  emitGenerated(d, op.getDest(), scan);
  emitGenerated(d, op.getAccumulatedValue(),
                [all = d.slot(op.getDest()),
                 dim = op.getReductionDim()](Worker &w, Point point) {
                  Shape last(point);
                  last.insert(last.begin() + dim, w.view(all)->sizes[dim] - 1);
                  return elementOf(w, all, last);
                });
}

void forall::addVectorReductionOps(Semantics &s) {
  s.add(decodeVectorScan);
  s.add(decodeReduction);
  s.add(decodeMultiReduction);
  s.add(decodeContract);
  s.add(decodeOuterProduct);
  s.add(decodeFma);
}
