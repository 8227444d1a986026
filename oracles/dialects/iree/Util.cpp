// IREE's util dialect. `makeRunnable` replaces its functions and globals.

#include "oracles/dialects/Records.h"
#include "oracles/dialects/iree/Assumptions.h"

using namespace mlir;
using namespace forall;

static void decodeAssumeInt(Decoder &d, ForeignOp op) {
  std::vector<AssumptionRow> rows = readAssumptions(op.get());
  ForeignOp::require(!rows.empty());
  auto types = llvm::map_to_vector(op->getOperands(), Decoder::elementType);
  d.emit([rows, types, in = d.slots(op->getOperands())](Worker &w) {
    Shape values;
    if (!w.observe(in, values, "an assumption"))
      return Flow::Fault;
    auto holds = [&](const AssumptionRow &row) {
      return llvm::all_of(llvm::seq(in.size()), [&](size_t i) {
        return row[i].admits(types[i].asUnsigned(values[i]));
      });
    };
    return llvm::any_of(rows, holds)
               ? Flow::Next
               : w.fail(Verdict::Undefined,
                        "'util.assume.int' does not hold for " +
                            joined(values));
  });
}

/// It promises that each element is a whole number within its limits.
static void decodeNarrow(Decoder &d, ForeignOp op) {
  if (!op.find("min_value") || !op.find("max_value"))
    return;
  auto getLimit = [&](StringRef name) {
    auto limit = op.get<IntegerAttr>(name);
    return limit.getValue().roundToDouble(!limit.getType().isUnsignedInteger());
  };
  d.emit([least = getLimit("min_value"), most = getLimit("max_value"),
          type = d.elementType(op[0]), in = d.slot(op[0])](Worker &w) {
    ViewPtr all = in.isShaped ? w.read(in) : nullptr;
    for (Scalar cell : all ? all->cells() : ArrayRef(w[in])) {
      if (cell.poison == kAbstract)
        getSteering(w, cell, "an assumption");
      double value = type.isFloat() ? cell.asFloat() : double(cell.bits);
      if (!cell.poison &&
          !(value >= least && value <= most && value == std::trunc(value)))
        return w.fail(Verdict::Undefined,
                      "'util.numeric.optional_narrow' does not hold for " +
                          type.print(cell));
    }
    return Flow::Next;
  });
}

void forall::addUtilOps(Semantics &s) {
  s.add({.names = {"util.optimization_barrier"}, .forwards = true});
  s.add({.names = {"util.assume.int"},
         .properties = {"assumptions"},
         .decode = decodeAssumeInt,
         .forwards = true});
  s.add({.names = {"util.numeric.optional_narrow"},
         .properties = {"min_value", "max_value"},
         .inert = {"semantic_type"},
         .decode = decodeNarrow,
         .forwards = true});
  s.add({.names = {"util.hoistable_conversion"},
         .inert = {"tag", "inverseTag"},
         .decode = decodeInlineBody});
  for (StringRef name :
       {"util.func", "util.call", "util.return", "util.global",
        "util.global.load", "util.global.store", "util.unfoldable_constant"})
    s.add(name, nullptr);
}
