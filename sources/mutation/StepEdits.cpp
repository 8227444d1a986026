// Edits of what the compiler is told to do. A tile size of 0 stays so, since
// only the user can say whether that loop may be tiled.

#include "sources/mutation/Mutant.h"

#include "core/Pipeline.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

/// `text` with another value for one of the numbers above 0 in it that follow
/// one of the characters `before`.
static std::string changeNumberIn(Mutant &m, StringRef text, StringRef before) {
  SmallVector<std::pair<StringRef, int64_t>> numbers;
  for (size_t at = 1; at < text.size(); ++at) {
    StringRef digits = text.drop_front(at).take_while(llvm::isDigit);
    if (int64_t value = 0; before.contains(text[at - 1]) &&
                           llvm::to_integer(digits, value, 10) && value > 0)
      numbers.emplace_back(digits, value);
  }
  if (numbers.empty())
    return text.str();
  auto [digits, value] = m.choices.pick(numbers);
  return std::string(text.begin(), digits.begin()) +
         std::to_string(std::max<int64_t>(m.pickNear(value), 1)) +
         std::string(digits.end(), text.end());
}

static bool changeConfiguration(Mutant &m) {
  constexpr StringRef kName = "lowering_config";
  Operation *op = m.pickOp([&](Operation *own) {
    return isa_and_present<OpaqueAttr>(own->getDiscardableAttr(kName));
  });
  if (!op)
    return false;
  auto old = cast<OpaqueAttr>(op->getDiscardableAttr(kName));
  op->setDiscardableAttr(
      kName, OpaqueAttr::get(old.getDialectNamespace(),
                             changeNumberIn(m, old.getAttrData(), "[ "),
                             old.getType()));
  return op->getDiscardableAttr(kName) != old;
}

bool mutation::changeTileSize(Mutant &m) {
  SmallVector<std::pair<Operation *, StringRef>> places;
  m.module->walk([&](Operation *op) {
    if (op->getName().getDialectNamespace() == "transform")
      for (StringRef name :
           {"static_sizes", "static_tile_sizes", "static_num_threads",
            "tile_sizes", "num_threads", "split_factor", "factor",
            "static_packed_sizes", "static_pad_to_multiple_of"})
        if (Attribute value = op->getAttr(name);
            value && value != m.builder.getDenseI64ArrayAttr({}))
          places.emplace_back(op, name);
  });
  if (places.empty())
    return changeConfiguration(m);
  auto [op, name] = m.choices.pick(places);
  auto changeSome = [&](int64_t size) {
    return size > 0 && m.choices.chance(70)
               ? std::max<int64_t>(m.pickNear(size), 1)
               : size;
  };
  Attribute old = op->getAttr(name);
  op->setAttr(name,
              old.replace(
                  [&](DenseI64ArrayAttr list) {
                    return m.builder.getDenseI64ArrayAttr(
                        llvm::map_to_vector(list.asArrayRef(), changeSome));
                  },
                  [&](IntegerAttr size) {
                    return IntegerAttr::get(size.getType(),
                                            changeSome(size.getInt()));
                  }));
  return op->getAttr(name) != old;
}

/// Only the options that are given change. Others may be unsafe by design.
bool mutation::changePassOption(Mutant &m) {
  std::vector<PipelinePass> passes = splitPipeline(m.pipeline);
  if (passes.empty())
    return false;
  std::string &options = passes[m.choices.below(passes.size())].options;
  std::string old = options;
  options = m.choices.chance(50) && StringRef(old).contains("=true")
                ? replaced(old, "=true", "=false")
                : changeNumberIn(m, old, "=,");
  if (options != old)
    m.pipeline = joinPipeline(passes);
  return options != old;
}
