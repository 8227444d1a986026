// The `loops` family: nests of `affine.for`, `scf.parallel` or `scf.for` that
// pass data through buffers, under the passes that fuse, tile and peel them.

#include "generators/Families.h"
#include "generators/Script.h"
#include "generators/Structured.h"

using namespace forall;
using namespace forall::gen;

namespace {
class NestWriter {
public:
  enum Kind : uint8_t { Affine, Parallel, Sequential };
  explicit NestWriter(Builder &b);

  void addBuffer() { buffers.push_back(b.parameter(type)); }
  /// Adds a buffer that a nest of its own fills.
  void addTemporary();
  void addNest();

  Kind kind;

private:
  struct Bounds {
    Index low, high, step = 1;
  };
  Bounds chooseBounds();
  void open(ArrayRef<Bounds> bounds);
  void close();
  /// `[...]` of an access. Unless it `isOwn`, other iterations may make it too.
  std::string choosePoint(bool isOwn);
  Value load(StringRef buffer, bool isOwn);
  void store(const Value &value, StringRef buffer, bool isOwn);

  /// The iterations stay below `extent`, and an access this far beyond.
  static constexpr int64_t kReach = 2;
  Builder &b;
  Choices &choices;
  size_t rank;
  int64_t extent;
  std::string type;
  SmallVector<std::string> buffers;
  SmallVector<Bounds> usual;
  SmallVector<Index> ivs;
};
} // namespace

NestWriter::NestWriter(Builder &b)
    : kind(Kind(b.choices.weighted({5, 3, 2}))), b(b), choices(b.choices),
      rank(choices.between(1, 2)), extent(choices.between(3, 7)) {
  b.note(ArrayRef<StringRef>{"affine", "parallel", "sequential"}[kind]);
  type = "memref<" + joined(SmallVector<int64_t>(rank, extent + kReach), "x") +
         "xi32>";
  for (size_t dim = 0; dim < rank; ++dim)
    usual.push_back(chooseBounds());
}

NestWriter::Bounds NestWriter::chooseBounds() {
  Bounds bounds{0, extent};
  if (b.feature("lower-bound", 20))
    bounds.low = choices.between(1, 2);
  if (b.feature("step", kind == Sequential ? 70 : 20))
    bounds.step = choices.between(2, 3);
  if (b.feature("dynamic-bounds", kind == Sequential ? 50 : 15))
    bounds.high = {choices.between(0, extent), true};
  return bounds;
}

void NestWriter::open(ArrayRef<Bounds> bounds) {
  ivs.clear();
  SmallVector<std::string> names, lows, highs, steps;
  for (const Bounds &own : bounds) {
    names.push_back(ivs.emplace_back(extent - 1, true, b.fresh("w")).name);
    if (kind == Affine) {
      b.open(strfmt("affine.for {0} = {1} to {2} step {3} {{", names.back(),
                    own.low.value, b.mixed(own.high), own.step.value));
      continue;
    }
    lows.push_back(b.ssa(own.low));
    highs.push_back(b.ssa(own.high));
    steps.push_back(b.ssa(own.step));
    if (kind == Sequential)
      b.open(strfmt("scf.for {0} = {1} to {2} step {3} {{", names.back(),
                    lows.back(), highs.back(), steps.back()));
  }
  if (kind == Parallel)
    b.open(strfmt("scf.parallel ({0}) = ({1}) to ({2}) step ({3}) {{",
                  joined(names), joined(lows), joined(highs), joined(steps)));
}

void NestWriter::close() {
  for (size_t level = kind == Parallel ? 1 : rank; level > 0; --level)
    b.close();
}

std::string NestWriter::choosePoint(bool isOwn) {
  SmallVector<Index> order = ivs;
  if (!isOwn && rank > 1 && b.feature("transposed", 15))
    std::ranges::reverse(order);
  SmallVector<std::string> indices;
  for (const Index &iv : order) {
    static constexpr StringRef kForms[] = {"d0", "d0 + 1", "d0 + 2", "0",
                                           "d0 floordiv 2"};
    StringRef form = kForms[isOwn ? 0 : choices.weighted({12, 3, 1, 2, 1})];
    indices.push_back(kind == Affine || form == "d0"
                          ? replaced(form, "d0", iv.name)
                          : b.affine("apply", form, iv, 0).name);
  }
  return "[" + joined(indices) + "]";
}

Value NestWriter::load(StringRef buffer, bool isOwn) {
  std::string point = choosePoint(isOwn);
  return {b.define("v", strfmt("{0}.load {1}{2} : {3}",
                               kind == Affine ? "affine" : "memref", buffer,
                               point, type)),
          {},
          Element::named("i32")};
}

void NestWriter::store(const Value &value, StringRef buffer, bool isOwn) {
  std::string point = choosePoint(isOwn);
  b.line(strfmt("{0}.store {1}, {2}{3} : {4}",
                kind == Affine ? "affine" : "memref", value.name, buffer, point,
                type));
}

void NestWriter::addTemporary() {
  std::string buffer = b.define("temporary", "memref.alloc() : " + type);
  open(SmallVector<Bounds>(rank, {0, extent + kReach}));
  Value value = load(choices.pick(buffers), /*isOwn=*/true);
  store(combine(b, Combiner::Mul, value, value), buffer, /*isOwn=*/true);
  close();
  buffers.push_back(buffer);
}

void NestWriter::addNest() {
  SmallVector<Bounds> bounds = usual;
  if (b.feature("other-bounds", 15))
    bounds[choices.below(rank)] = chooseBounds();
  open(bounds);
  // Parallel iterations must not meet in the buffer that they write.
  std::string target = choices.pick(buffers);
  auto loadAny = [&] {
    std::string source = choices.pick(buffers);
    return load(source, kind == Parallel && source == target);
  };
  Value value = loadAny();
  while (choices.chance(50)) {
    Value other = loadAny();
    value = combine(b, chooseCombiner(choices), value, other);
  }
  if (b.feature("index", 20))
    value = combine(b, Combiner::Add, value,
                    fromIndex(b, ivs.back().name, value.element));
  store(value, target, kind == Parallel || !choices.chance(25));
  close();
}

static void addLoopPass(Choices &choices, Script &script,
                        NestWriter::Kind kind) {
  struct Step {
    NestWriter::Kind kind;
    StringRef pass, options;
  };
  using enum NestWriter::Kind;
  static constexpr Step kSteps[] = {
      {Affine, "affine-loop-fusion"},
      {Affine, "affine-loop-fusion"},
      {Affine, "affine-loop-fusion", R"("maximal" = true)"},
      {Affine, "affine-loop-tile", R"("tile-size" = 3)"},
      {Affine, "affine-loop-unroll", R"("unroll-factor" = 2)"},
      {Affine, "affine-loop-coalescing"},
      {Affine, "affine-loop-normalize"},
      {Affine, "affine-loop-invariant-code-motion"},
      {Affine, "affine-parallelize"},
      {Affine, "affine-scalrep"},
      {Parallel, "scf-parallel-loop-fusion"},
      {Parallel, "scf-parallel-loop-fusion"},
      {Parallel, "scf-parallel-loop-tiling",
       R"("parallel-loop-tile-sizes" = [2, 3])"},
      {Parallel, "scf-parallel-loop-tiling",
       R"("parallel-loop-tile-sizes" = [3], "no-min-max-bounds" = true)"},
      {Sequential, "scf-for-loop-peeling"},
      {Sequential, "scf-for-loop-peeling", R"("peel-front" = true)"},
      {Sequential, "affine-loop-coalescing"}};
  Step step = choices.pick(llvm::filter_to_vector(
      kSteps, [&](const Step &own) { return own.kind == kind; }));
  script.applyPass(step.pass, step.options);
}

SmallVector<Value, 2> gen::generateLoops(Builder &b, Script &script) {
  NestWriter writer(b);
  for (int64_t count = b.choices.between(2, 3); count > 0; --count)
    writer.addBuffer();
  if (b.feature("temporary", 40))
    writer.addTemporary();
  for (int64_t count = b.choices.between(2, 3); count > 0; --count)
    writer.addNest();
  addLoopPass(b.choices, script, writer.kind);
  if (b.feature("more-passes", 80))
    for (int64_t count = b.choices.between(1, 2); count > 0; --count)
      addLoopPass(b.choices, script, writer.kind);
  return {};
}
