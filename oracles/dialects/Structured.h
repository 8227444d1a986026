// The instruction that runs one of Linalg's structured ops.

#ifndef FORALL_ORACLES_DIALECTS_STRUCTURED_H
#define FORALL_ORACLES_DIALECTS_STRUCTURED_H

#include "oracles/ScalarKernel.h"
#include "oracles/dialects/StructuredBody.h"
#include "oracles/interpreter/AffineFunction.h"
#include "oracles/trials/sampling/Captures.h"

namespace forall {

class StructuredOp {
public:
  StructuredOp(Decoder &d, mlir::linalg::LinalgOp op);
  Flow operator()(Worker &w) const;

private:
  struct Operand {
    Init init;
    SmallVector<AffineFunction, 1> indices;
    bool isOutput, isTensor, isLinear;
    /// The block argument, if the body reads it.
    std::optional<Slot> argument;
    Slot yielded;
    /// Whether it is an output that two parallel iterations may both write.
    bool mayCollide = false;
    /// For an output that is a sum of floats, its addition.
    std::shared_ptr<ScalarKernel> sum;
  };
  /// An operand of one execution. With a linear map, the cell at a point is
  /// `base` plus the point times `steps`.
  struct Cursor {
    ViewPtr view;
    int64_t base = 0;
    Shape steps;

    /// The loops that `point` leaves out are at zero.
    int64_t locate(ArrayRef<int64_t> point) const {
      int64_t cell = base;
      for (size_t loop = 0; loop < point.size(); ++loop)
        cell += point[loop] * steps[loop];
      return cell;
    }
  };

  bool findRanges(Worker &w, ArrayRef<Cursor> cursors, Shape &ranges) const;
  static bool prepare(Worker &w, const Operand &operand, Cursor &cursor,
                      ArrayRef<int64_t> ranges);
  static bool locate(Worker &w, const Operand &operand, const Cursor &cursor,
                     ArrayRef<int64_t> point, int64_t &cell);

  using Accesses = SmallVector<std::pair<const Operand *, const Cursor *>, 4>;
  bool runAnyMaps(Worker &w, ArrayRef<int64_t> ranges, const Accesses &reads,
                  const Accesses &writes, bool checksRaces = false) const;
  bool sharesMemory(Worker &w, ArrayRef<Cursor> cursors,
                    ArrayRef<int64_t> ranges) const;
  bool runLoops(Worker &w, ArrayRef<Cursor> cursors, ArrayRef<int64_t> ranges,
                const Accesses &reads, const Accesses &writes) const;
  bool runLinearMaps(Worker &w, ArrayRef<int64_t> ranges, const Accesses &reads,
                     const Accesses &writes) const;

  /// One execution in a run that samples. It computes one cell of each output
  /// at a time.
  struct Lazy {
    SmallVector<Cursor, 3> cursors;
    Shape ranges;
    Captures::Values values;
    /// The position of the instruction.
    unsigned origin;
    /// By cell of the first output, where in `kept` the outputs' values are.
    llvm::DenseMap<int64_t, uint32_t> known;
    std::vector<Scalar> kept;
  };
  /// Gives nothing if the op cannot be put off, or that is not worth it.
  std::optional<Flow> putOff(Worker &w) const;
  Scalar computeCell(Worker &w, Lazy &lazy, size_t result, int64_t cell) const;
  void findOutputLoops(mlir::linalg::LinalgOp op);

  /// A dimension of an operand that one loop alone indexes.
  struct Extent {
    unsigned operand, dim, loop;
  };

  SmallVector<Operand, 3> operands;
  SmallVector<Extent, 8> extents;
  /// Whether each loop is parallel.
  SmallVector<bool, 4> isParallel;
  /// Whether `runLinearMaps` can run it.
  bool isLinear = true;
  /// Whether the body does more than yield.
  bool computes;
  /// Whether it stores to memory besides its outputs.
  bool writesMemory = false;
  mlir::linalg::LinalgOp op;
  StructuredBody::Invariants invariants;
  /// Whether its body may run in tight loops, and how, once that has paid.
  bool mayRunTight = false;
  mutable std::unique_ptr<StructuredBody> tight;
  Slots loopIndices, results;
  Label body;

  Captures captures;
  /// For each output, the loop of each dimension, or -1 for a constant. Empty
  /// if a cell of an output is not the work of one parallel iteration.
  SmallVector<Shape, 1> outputLoops;
};

} // namespace forall

#endif // FORALL_ORACLES_DIALECTS_STRUCTURED_H
