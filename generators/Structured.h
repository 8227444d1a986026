// Writes structured ops and their scalar bodies, keeping floats exact.

#ifndef FORALL_GENERATORS_STRUCTURED_H
#define FORALL_GENERATORS_STRUCTURED_H

#include "generators/Builder.h"

namespace forall::gen {

enum class Combiner : uint8_t { Add, Mul, Sub, Max, Min, Xor, And, Or };

/// The arith op, such as "arith.addi".
std::string getOpName(Combiner kind, Element element);

/// Writes `lhs kind rhs`. Where a float could pass `limit`, and so round, it
/// takes the maximum instead. The limit is the element's own unless given.
Value combine(Builder &b, Combiner kind, const Value &lhs, const Value &rhs,
              int64_t limit = 0);

/// Writes the step of a reduction that folds `count` terms into `total`.
Value accumulate(Builder &b, Combiner kind, const Value &total,
                 const Value &term, int64_t count, int64_t limit = 0);

/// Any combiner, or one that may be reassociated.
Combiner chooseCombiner(Choices &choices);
Combiner chooseReduction(Choices &choices, Element element);

/// A small number of type `element` that varies with `index`.
Value fromIndex(Builder &b, StringRef index, Element element);

Value fill(Builder &b, const Value &init, int64_t number, StringRef tag = "");

/// Writes `linalg.NAME`, where `op` is the name and its attributes. The result
/// is like `init`, within `bound`.
Value emitNamed(Builder &b, const Twine &op, ArrayRef<Value> inputs,
                const Value &init, int64_t bound);

/// `affine_map<(d0, ...) -> (results)>`.
std::string makeMap(unsigned numLoops, ArrayRef<std::string> results);

/// Loop `number` in an indexing map.
inline std::string loopName(size_t number) {
  return "d" + std::to_string(number);
}

struct GenericOp {
  struct Operand {
    Value value;
    /// The results of its indexing map.
    SmallVector<std::string> indices;
  };
  /// Gets one scalar per input and init, and returns one per init.
  using Body = function_ref<SmallVector<Value>(ArrayRef<Value> inputs,
                                               ArrayRef<Value> inits)>;

  SmallVector<bool> isReduction;
  SmallVector<Operand, 2> inputs, inits;
  std::string tag;

  SmallVector<Value> emit(Builder &b, Body body) const;
};

} // namespace forall::gen

#endif // FORALL_GENERATORS_STRUCTURED_H
