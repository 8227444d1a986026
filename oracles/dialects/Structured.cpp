// Linalg's structured ops, which all run through their indexing maps and body.

#include "oracles/dialects/Structured.h"

#include "oracles/trials/sampling/Sample.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace forall;

StructuredOp::StructuredOp(Decoder &d, linalg::LinalgOp op)
    : computes(!llvm::hasSingleElement(*op.getBlock())), op(op),
      results(d.slots(op->getResults())),
      captures(d, op,
               llvm::filter_to_vector(op->getOperands(), [](Value value) {
                 return !isa<ShapedType>(value.getType());
               })) {
  if (d.isForSampling())
    findOutputLoops(op);
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  for (unsigned i = 0; i < maps.front().getNumDims(); ++i)
    loopIndices.push_back(d.newSlot());
  for (utils::IteratorType type : op.getIteratorTypesArray())
    isParallel.push_back(type == utils::IteratorType::parallel);
  for (auto [operand, map] : llvm::zip_equal(op->getOpOperands(), maps)) {
    Operand &entry = operands.emplace_back();
    entry.isOutput = op.isDpsInit(&operand);
    entry.init = entry.isOutput ? d.init(operand) : Init{d.slot(operand.get())};
    for (auto [dim, expr] : llvm::enumerate(map.getResults()))
      if (auto loop = dyn_cast<AffineDimExpr>(expr))
        extents.push_back(
            {operand.getOperandNumber(), unsigned(dim), loop.getPosition()});
    entry.indices = AffineFunction::compile(map);
    entry.isTensor = isa<TensorType>(operand.get().getType());
    entry.isLinear =
        llvm::all_of(entry.indices, std::mem_fn(&AffineFunction::isLinear));
    // Each parallel loop should have a dimension of an output to itself.
    for (unsigned loop = 0; entry.isOutput && loop < isParallel.size(); ++loop)
      entry.mayCollide |=
          isParallel[loop] &&
          !llvm::is_contained(map.getResults(),
                              getAffineDimExpr(loop, op.getContext()));
    isLinear &= entry.isLinear && !entry.mayCollide;
  }
  for (auto [operand, argument] : llvm::zip_equal(
           op.getOpOperandsMatchingBBargs(), op.getBlock()->getArguments())) {
    Operand &entry = operands[operand->getOperandNumber()];
    if (!entry.init.slot.isShaped)
      d.alias(argument, entry.init.slot);
    else if (!argument.use_empty())
      entry.argument = d.slot(argument);
  }
  for (auto [entry, value] :
       llvm::zip(llvm::drop_begin(operands, op.getNumDpsInputs()),
                 op.getBlock()->getTerminator()->getOperands()))
    if (auto add = value.getDefiningOp<arith::AddFOp>();
        add && add->getParentOp() == op && KernelFlags::of(add).isCombiner)
      entry.sum = std::make_shared<ScalarKernel>(
          getCombiner("add", d.elementType(add)));
  llvm::SaveAndRestore outer(d.linalgIndices, loopIndices);
  Slots yielded;
  unsigned numProbes = d.numProbes;
  body = d.decodeScalarBody(op->getRegion(0), yielded);
  invariants = StructuredBody::listInvariants(d, op);
  mayRunTight = isLinear && !loopIndices.empty() && d.numProbes == numProbes;
  for (Operation &inner : *op.getBlock())
    if (inner.getNumRegions() || inner.getNumResults() == 0)
      inner.walk([&](Operation *own) {
        writesMemory |= hasEffect<MemoryEffects::Write>(own);
      });
  for (auto [entry, slot] :
       llvm::zip(llvm::reverse(operands), llvm::reverse(yielded)))
    entry.yielded = slot;
}

/// A loop runs over the first operand dimension that it alone indexes.
bool StructuredOp::findRanges(Worker &w, ArrayRef<Cursor> cursors,
                              Shape &ranges) const {
  for (size_t loop = 0; loop < loopIndices.size(); ++loop)
    ranges.push_back(-1);
  for (auto [operand, dim, loop] : extents)
    if (ranges[loop] < 0)
      ranges[loop] = cursors[operand].view->sizes[dim];
  bool mustAgree =
      w.machine.options.strictShapes || !llvm::is_contained(ranges, 0);
  for (auto [operand, dim, loop] : extents) {
    int64_t range = ranges[loop], size = cursors[operand].view->sizes[dim];
    if (range != size && mustAgree) {
      w.fail(FaultKind::ShapeMisfit,
             strfmt("the operands of '{0}' disagree on loop {1}: {2} or {3}",
                    w.getOp()->getName(), loop, range, size));
      return false;
    }
  }
  if (!llvm::is_contained(ranges, -1))
    return true;
  w.fail(Verdict::Unsupported, strfmt("no operand of '{0}' gives the range of "
                                      "each loop",
                                      w.getOp()->getName()));
  return false;
}

/// Checks the corners of a linear access, so that its points need no check.
bool StructuredOp::prepare(Worker &w, const Operand &operand, Cursor &cursor,
                           ArrayRef<int64_t> ranges) {
  const View &view = *cursor.view;
  auto getCorner = [&](const AffineFunction &index, bool isHighest) {
    int64_t corner = index.constant;
    for (size_t loop = 0; loop < ranges.size(); ++loop)
      if (int64_t factor = index.coefficients[loop]; (factor > 0) == isHighest)
        corner += factor * (ranges[loop] - 1);
    return corner;
  };
  bool isInside = true;
  cursor.base = view.offset;
  for (size_t loop = 0; loop < ranges.size(); ++loop)
    cursor.steps.push_back(0);
  for (size_t dim = 0; dim < operand.indices.size(); ++dim) {
    const AffineFunction &index = operand.indices[dim];
    cursor.base += index.constant * view.strides[dim];
    for (size_t loop = 0; loop < ranges.size(); ++loop)
      cursor.steps[loop] += index.coefficients[loop] * view.strides[dim];
    for (bool isHighest : {true, false})
      isInside &=
          uint64_t(getCorner(index, isHighest)) < uint64_t(view.sizes[dim]);
  }
  return isInside || llvm::all_of(ArrayRef{true, false}, [&](bool isHighest) {
           return w.checkBounds(
               view, llvm::map_to_vector(operand.indices,
                                         [&](const AffineFunction &index) {
                                           return getCorner(index, isHighest);
                                         }));
         });
}

bool StructuredOp::locate(Worker &w, const Operand &operand,
                          const Cursor &cursor, ArrayRef<int64_t> point,
                          int64_t &cell) {
  if (operand.isLinear) {
    cell = cursor.locate(point);
    return true;
  }
  Shape element;
  for (const AffineFunction &index : operand.indices)
    element.push_back(index(point).value_or(-1));
  cell = cursor.view->locate(element);
  return w.checkBounds(*cursor.view, element);
}

bool StructuredOp::runAnyMaps(Worker &w, ArrayRef<int64_t> ranges,
                              const Accesses &reads, const Accesses &writes,
                              bool checksRaces) const {
  // To check races, each parallel iteration acts as a worker of its own.
  llvm::SaveAndRestore outerId(w.id);
  llvm::SaveAndRestore outerStrand(w.strand);
  uint32_t epoch = checksRaces ? w.machine.history.addEpoch() : 0;
  llvm::DenseMap<int64_t, std::pair<uint32_t, StrandId>> workers;
  // The parallel iteration that first wrote each cell of an output.
  llvm::DenseMap<std::pair<const Operand *, int64_t>, int64_t> writers;
  return allPoints(ranges, [&](ArrayRef<int64_t> point) {
    int64_t cell = 0, iteration = 0;
    for (size_t loop = 0; loop < point.size(); ++loop) {
      w[loopIndices[loop]].bits = point[loop];
      if (isParallel[loop])
        iteration = iteration * ranges[loop] + point[loop];
    }
    if (checksRaces) {
      auto [entry, isNew] = workers.try_emplace(iteration);
      if (isNew)
        entry->second = {
            ++w.machine.numWorkers,
            w.machine.history.addStrand({.parent = outerStrand.get(),
                                         .epoch = epoch,
                                         .globalEpoch = epoch,
                                         .place = uint32_t(iteration),
                                         .index = int32_t(iteration)})};
      std::tie(w.id, w.strand) = entry->second;
      w.machine.stepsLeft -= kShapedSteps;
    }
    for (auto [operand, cursor] : reads) {
      if (!locate(w, *operand, *cursor, point, cell))
        return false;
      w[*operand->argument] = w.load(*cursor->view->buffer, cell);
    }
    if (!w.call(body))
      return false;
    for (auto [operand, cursor] : writes) {
      if (!locate(w, *operand, *cursor, point, cell))
        return false;
      Buffer &buffer = *cursor->view->buffer;
      Scalar value = w[operand->yielded],
             old = operand->mayCollide ? w.peek(buffer, cell) : value;
      // As on any buffer, writes of one value alone do not conflict.
      if (operand->mayCollide &&
          writers.try_emplace({operand, cell}, iteration).first->second !=
              iteration &&
          (operand->argument || value.bits != old.bits ||
           value.poison != old.poison)) {
        Shape element;
        for (const AffineFunction &index : operand->indices)
          element.push_back(*index(point));
        value = {.poison = w.machine.history.addRace(
                     {{w.strand, w.getOp()}, true, {}, "output", element})};
      }
      w.store(buffer, cell, value);
    }
    return true;
  });
}

/// Along the innermost loop, each operand's cell moves by a fixed step.
bool StructuredOp::runLinearMaps(Worker &w, ArrayRef<int64_t> ranges,
                                 const Accesses &reads,
                                 const Accesses &writes) const {
  if (ranges.empty() || ranges.back() == 0)
    return runAnyMaps(w, ranges, reads, writes);
  struct Stream {
    Buffer *buffer;
    int64_t cell, step;
    Slot slot;
  };
  SmallVector<Stream, 6> streams;
  streams.resize_for_overwrite(reads.size() + writes.size());
  ArrayRef<Stream> in = ArrayRef(streams).take_front(reads.size()),
                   out = ArrayRef(streams).drop_front(reads.size());
  return allPoints(ranges.drop_back(), [&](ArrayRef<int64_t> row) {
    Stream *next = streams.data();
    auto start = [&](const Cursor *cursor, Slot slot) {
      *next++ = {cursor->view->buffer.get(), cursor->locate(row),
                 cursor->steps.back(), slot};
    };
    for (auto [operand, cursor] : reads)
      start(cursor, *operand->argument);
    for (auto [operand, cursor] : writes)
      start(cursor, operand->yielded);
    for (size_t loop = 0; loop < row.size(); ++loop)
      w[loopIndices[loop]].bits = row[loop];
    for (int64_t i = 0; i < ranges.back(); ++i) {
      w[loopIndices.back()].bits = i;
      for (const Stream &from : in)
        w[from.slot] = w.load(*from.buffer, from.cell + i * from.step);
      if ((computes || --w.machine.stepsLeft < 0) && !w.call(body))
        return false;
      for (const Stream &to : out)
        w.store(*to.buffer, to.cell + i * to.step, w[to.slot]);
    }
    return true;
  });
}

/// Whether one iteration may touch a cell of an output that another has.
bool StructuredOp::sharesMemory(Worker &w, ArrayRef<Cursor> cursors,
                                ArrayRef<int64_t> ranges) const {
  for (auto [output, own] : llvm::zip_equal(operands, cursors)) {
    if (!output.isOutput || own.view->buffer->kind == Buffer::Constant)
      continue;
    for (auto [value, slot] : invariants)
      if (isa<BaseMemRefType>(value.getType()) &&
          w.view(slot)->buffer == own.view->buffer)
        return true;
    for (auto [operand, other] : llvm::zip_equal(operands, cursors))
      if (&other != &own && (operand.argument || operand.isOutput) &&
          other.view->buffer == own.view->buffer &&
          (!isLinear || other.base != own.base ||
           llvm::any_of(llvm::seq(ranges.size()), [&](size_t loop) {
             return ranges[loop] > 1 &&
                    (!own.steps[loop] || own.steps[loop] != other.steps[loop]);
           })))
        return true;
  }
  return false;
}

bool StructuredOp::runLoops(Worker &w, ArrayRef<Cursor> cursors,
                            ArrayRef<int64_t> ranges, const Accesses &reads,
                            const Accesses &writes) const {
  // For fewer iterations, setting up takes longer than the plain loops.
  constexpr int64_t kLeastTight = 128;
  const RunOptions &options = w.machine.options;
  int64_t count = countElements(ranges);
  if (count == 0)
    return true;
  if (options.footprint && !writesMemory && count > kShapedSteps) {
    for (auto [operand, cursor] : reads)
      w.noteRead(*cursor->view);
    for (auto [operand, cursor] : writes)
      w.noteWrite(*cursor->view);
    return true;
  }

  bool mayRace = writesMemory || sharesMemory(w, cursors, ranges);
  if (mayRunTight && !mayRace && count >= kLeastTight &&
      !options.usesPlainLoops) {
    if (!tight)
      tight = std::make_unique<StructuredBody>(op, invariants);
    auto accesses = llvm::map_to_vector<3>(cursors, [](const Cursor &cursor) {
      return LinearAccess{cursor.view ? cursor.view->buffer.get() : nullptr,
                          cursor.base, cursor.steps};
    });
    if (tight->run(w, ranges, accesses))
      return true;
  }
  // Each iteration takes a step at the least.
  if (count > w.machine.stepsLeft / (computes && options.givesUpEarly ? 3 : 1))
    return w.failOnSteps() != Flow::Fault;
  return isLinear && !mayRace ? runLinearMaps(w, ranges, reads, writes)
                              : runAnyMaps(w, ranges, reads, writes, mayRace);
}

Flow StructuredOp::operator()(Worker &w) const {
  if (std::optional<Flow> flow = outputLoops.empty() ? std::nullopt : putOff(w))
    return *flow;
  w.machine.stepsLeft -= kShapedSteps * int64_t(operands.size());
  SmallVector<Cursor, 4> cursors;
  cursors.resize_for_overwrite(operands.size());
  for (size_t i = 0; i < operands.size(); ++i) {
    const Operand &operand = operands[i];
    if (!operand.init.slot.isShaped)
      continue;
    cursors[i].view =
        operand.isOutput ? w.update(operand.init) : w.view(operand.init.slot);
    // A tensor keeps its old value even while its buffer is being updated.
    for (size_t in = 0; operand.isOutput && !operands[in].isOutput; ++in)
      if (operands[in].isTensor && operands[in].argument &&
          cursors[in].view->buffer == cursors[i].view->buffer)
        cursors[in].view = w.snapshot(*cursors[in].view);
  }

  Shape ranges;
  if (!findRanges(w, cursors, ranges))
    return Flow::Fault;
  if (!isLinear && countElements(ranges) > w.machine.stepsLeft)
    return w.failOnSteps();
  bool isEmpty = llvm::is_contained(ranges, 0);
  if (isEmpty && w.machine.options.domain)
    for (auto [operand, cursor] : llvm::zip_equal(operands, cursors))
      if (operand.sum)
        // A sum of nothing has the liberties of any other. Adding -0 changes no
        // number.
        forEachCell(*cursor.view, [&](int64_t cell) {
          Buffer &buffer = *cursor.view->buffer;
          w.store(
              buffer, cell,
              (*operand.sum)(w, {w.load(buffer, cell), Scalar::ofFloat(-0.0)}));
        });
  Accesses reads, writes;
  for (auto [operand, cursor] : llvm::zip_equal(operands, cursors)) {
    // Tiling takes slices even of an operand that the body ignores.
    bool isChecked = operand.argument || operand.isOutput ||
                     (cursor.view && w.machine.options.strictShapes);
    if (isEmpty || !isChecked)
      continue;
    int64_t cell = 0;
    if (operand.isLinear ? !prepare(w, operand, cursor, ranges)
                         : !operand.argument &&
                               !allPoints(ranges, [&](ArrayRef<int64_t> point) {
                                 return locate(w, operand, cursor, point, cell);
                               }))
      return Flow::Fault;
    if (operand.argument)
      reads.emplace_back(&operand, &cursor);
    if (operand.isOutput)
      writes.emplace_back(&operand, &cursor);
  }

  bool finished = runLoops(w, cursors, ranges, reads, writes);

  const Slot *result = results.begin();
  for (auto [operand, cursor] : llvm::zip_equal(operands, cursors))
    if (operand.isOutput && operand.isTensor && result != results.end())
      w.view(*result++) = std::move(cursor.view);
  return nextIf(finished);
}

static void decodeStructured(Decoder &d, Operation *op) {
  if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<VectorType>))
    return d.emitUnsupported("has no semantics on vectors here");
  auto run = std::make_unique<StructuredOp>(d, cast<linalg::LinalgOp>(op));
  d.emit([run = std::move(run)](Worker &w) { return (*run)(w); });
}

void forall::addStructuredOps(Semantics &s) { s.structured = decodeStructured; }
