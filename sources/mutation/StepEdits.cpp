// Edits of what the compiler is told to do. A tile size of 0 stays so, since
// only the user can say whether that loop may be tiled.

#include "sources/mutation/Layers.h"

#include "core/Pipeline.h"
#include "targets/Schedule.h"
#include "targets/external/Exchange.h"

#include "mlir/Interfaces/TilingInterface.h"
#include "mlir/Parser/Parser.h"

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
  // Its other numbers count operands, dimensions or threads.
  auto keys = llvm::filter_to_vector(
      ArrayRef<StringRef>{"tile_sizes = ", "workgroup = ", "reduction = ",
                          "thread = ", "subgroup = ", "serial = ",
                          "distribution = ", "_parallel = ", "padding = "},
      [&](StringRef key) { return old.getAttrData().contains(key); });
  if (keys.empty())
    return false;
  StringRef key = m.choices.pick(keys);
  auto [before, rest] = old.getAttrData().split(key);
  StringRef sizes = rest.take_until(llvm::isAlpha);
  op->setDiscardableAttr(
      kName, OpaqueAttr::get(old.getDialectNamespace(),
                             (before + key + changeNumberIn(m, sizes, "[ ") +
                              rest.drop_front(sizes.size()))
                                 .str(),
                             old.getType()));
  return op->getDiscardableAttr(kName) != old;
}

/// The same for a schedule that only the target can read.
static bool changeForeignTileSize(Mutant &m) {
  auto schedule = m.module->getAttrOfType<StringAttr>(kForeignSchedule);
  constexpr StringRef kList = "sizes = array<i64:";
  if (!schedule || !schedule.strref().contains(kList))
    return false;
  auto [before, rest] = schedule.strref().split(kList);
  auto [sizes, after] = rest.split('>');
  m.module->setAttr(kForeignSchedule,
                    m.builder.getStringAttr(before + kList +
                                            changeNumberIn(m, sizes, " ") +
                                            ">" + after));
  return m.module->getAttr(kForeignSchedule) != schedule;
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
    return changeForeignTileSize(m) || changeConfiguration(m);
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

static constexpr const char *kFusionSchedule = R"(
module attributes {{transform.with_named_sequence} {{
  transform.named_sequence @__transform_main(%root: !transform.any_op {{transform.readonly}) {{
    %producer = transform.structured.match attributes {{fuzz.producer} in %root : (!transform.any_op) -> !transform.any_op
    %consumer = transform.structured.match attributes {{fuzz.consumer} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %loop = transform.structured.tile_using_forall %consumer tile_sizes [{0}] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused:2 = transform.structured.fuse_into_containing_op %producer into %loop : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
})";

/// A test that tiles an op gets a schedule that fuses it into a new consumer,
/// which takes the op's other way of being tiled: from a tile of its result.
bool mutation::fuseIntoConsumer(Mutant &m) {
  auto foreign = m.module->getAttrOfType<StringAttr>(kForeignSchedule);
  bool tiles = foreign && foreign.strref().contains("structured.tile_using");
  m.module->walk([&](Operation *op) {
    tiles |= op->getName().getStringRef().contains("structured.tile_using");
  });
  Operation *exit = &m.getBody().back();
  OpOperand *use = m.pickUse([&](OpOperand &own) {
    Operation *op = own.get().getDefiningOp();
    return own.getOwner() == exit && op && isLayerInput(own.get()) &&
           cast<ShapedType>(own.get().getType()).getRank() &&
           (isa<TilingInterface>(op) ||
            op->getName().getDialectNamespace() == "iree_linalg_ext");
  });
  if (!tiles || !use ||
      m.pickOp([](Operation *op) { return op->hasAttr("fuzz.producer"); }))
    return false;
  use->get().getDefiningOp()->setAttr("fuzz.producer", m.builder.getUnitAttr());
  use->set(Layers(m, exit).addElementwise(use->get()));
  use->get().getDefiningOp()->setAttr("fuzz.consumer", m.builder.getUnitAttr());
  SmallVector<int64_t> sizes;
  for (int64_t dim :
       llvm::seq(cast<ShapedType>(use->get().getType()).getRank()))
    sizes.push_back(m.choices.between(dim == 0, 4));
  eraseSchedule(m.module);
  m.module->removeAttr(kForeignSchedule);
  m.module.push_back(
      parseSourceString<ModuleOp>(strfmt(kFusionSchedule, joined(sizes)),
                                  m.builder.getContext())
          .release());
  return true;
}
