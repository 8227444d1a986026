#include "generators/Structured.h"

using namespace forall;
using namespace forall::gen;

std::string gen::getOpName(Combiner kind, Element element) {
  static constexpr std::pair<StringRef, StringRef> kNames[] = {
      {"addi", "addf"},      {"muli", "mulf"},      {"subi", "subf"},
      {"maxsi", "maximumf"}, {"minsi", "minimumf"}, {"xori", "addf"},
      {"andi", "minimumf"},  {"ori", "maximumf"}};
  auto [onIntegers, onFloats] = kNames[static_cast<size_t>(kind)];
  return "arith." + (element.isFloat ? onFloats : onIntegers).str();
}

static Value emitBinary(Builder &b, Combiner kind, const Value &lhs,
                        const Value &rhs, int64_t bound, int64_t limit) {
  Element element = lhs.element;
  bool grows = kind == Combiner::Add || kind == Combiner::Mul ||
               kind == Combiner::Sub || kind == Combiner::Xor;
  if (grows && bound > (limit ? limit : element.exactBound)) {
    kind = Combiner::Max;
    grows = false;
  }
  return {b.define("v", getOpName(kind, element) + " " + lhs.name + ", " +
                            rhs.name + " : " + element.name),
          {},
          element,
          grows ? bound : std::max(lhs.bound, rhs.bound)};
}

Value gen::combine(Builder &b, Combiner kind, const Value &lhs,
                   const Value &rhs, int64_t limit) {
  return emitBinary(b, kind, lhs, rhs,
                    kind == Combiner::Mul ? lhs.bound * rhs.bound
                                          : lhs.bound + rhs.bound,
                    limit);
}

Value gen::accumulate(Builder &b, Combiner kind, const Value &total,
                      const Value &term, int64_t count, int64_t limit) {
  return emitBinary(b, kind, total, term, total.bound + term.bound * count,
                    limit);
}

Combiner gen::chooseCombiner(Choices &choices) {
  return static_cast<Combiner>(choices.weighted({6, 4, 4, 1, 1, 1}));
}

Combiner gen::chooseReduction(Choices &choices, Element element) {
  unsigned onIntegers = element.isFloat ? 0 : 1;
  return static_cast<Combiner>(choices.weighted(
      {10, onIntegers, 0, 5, 3, onIntegers, onIntegers, onIntegers}));
}

Value gen::fromIndex(Builder &b, StringRef index, Element element) {
  if (!element.isFloat)
    return {b.define("v", "arith.index_cast " + index + " : index to " +
                              element.name),
            {},
            element};
  constexpr int64_t kPeriod = 7;
  Index small = b.affine("apply", strfmt("d0 mod {0}", kPeriod),
                         Index(0, true, index.str()), kPeriod - 1);
  std::string integer =
      b.define("v", "arith.index_cast " + small.name + " : index to i32");
  return {
      b.define("v", "arith.sitofp " + integer + " : i32 to " + element.name),
      {},
      element,
      small.value};
}

Value gen::fill(Builder &b, const Value &init, int64_t number, StringRef tag) {
  Value result = init;
  result.bound = init.element.isFloat ? std::abs(number) : 0;
  result.name = b.define(
      "fill", "linalg.fill " + (tag.empty() ? "" : "{" + tag.str() + "} ") +
                  "ins(" + b.constant(number, init.element) + " : " +
                  init.element.name + ") outs(" + typed(init) + ") -> " +
                  init.type());
  return result;
}

Value gen::emitNamed(Builder &b, const Twine &op, ArrayRef<Value> inputs,
                     const Value &init, int64_t bound) {
  Value result = init;
  result.bound = bound;
  result.name =
      b.define("r", "linalg." + op + " ins(" + typed(inputs) + ") outs(" +
                        typed(init) + ") -> " + init.type());
  return result;
}

std::string gen::makeMap(unsigned numLoops, ArrayRef<std::string> results) {
  return "affine_map<(" +
         joined(llvm::map_range(llvm::seq(numLoops), loopName)) + ") -> (" +
         joined(results) + ")>";
}

SmallVector<Value> GenericOp::emit(Builder &b, Body body) const {
  SmallVector<std::string> maps, arguments;
  SmallVector<Value> tensors, scalars;
  for (const Operand &operand : llvm::concat<const Operand>(inputs, inits)) {
    const Value &value = operand.value;
    maps.push_back(makeMap(isReduction.size(), operand.indices));
    tensors.push_back(value);
    scalars.push_back({b.fresh("e"), {}, value.element, value.bound});
    arguments.push_back(scalars.back().name + ": " + value.element.name.str());
  }
  ArrayRef<Value> ins = ArrayRef(tensors).take_front(inputs.size());
  SmallVector<Value> results(ArrayRef(tensors).drop_front(inputs.size()));
  std::string outs = typed(results);
  b.line(b.nameResults("r", results) + "linalg.generic {indexing_maps = [" +
         joined(maps) + "], iterator_types = [" +
         joined(llvm::map_range(isReduction,
                                [](bool reduces) {
                                  return reduces ? "\"reduction\""
                                                 : "\"parallel\"";
                                })) +
         "]}");
  b.line("    " + (ins.empty() ? "" : "ins(" + typed(ins) + ") ") + "outs(" +
         outs + ")" + (tag.empty() ? "" : " attrs = {" + tag + "}") + " {");
  b.open("^bb0(" + joined(arguments) + "):");
  SmallVector<Value> yielded =
      body(ArrayRef(scalars).take_front(inputs.size()),
           ArrayRef(scalars).drop_front(inputs.size()));
  b.line("linalg.yield " + names(yielded) + " : " +
         joined(llvm::map_range(
             yielded, [](const Value &value) { return value.element.name; })));
  b.close("} -> (" + types(results) + ")");
  for (auto [result, value] : llvm::zip_equal(results, yielded))
    result.bound = value.bound;
  return results;
}
