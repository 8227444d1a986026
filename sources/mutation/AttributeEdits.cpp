// Edits of IREE's attributes, which are text here, and of masks. Each keeps an
// attribute meaningful: a verifier would let many numbers through that no
// compiler chooses.

#include "sources/mutation/Mutant.h"
#include "sources/mutation/Sizes.h"

#include "oracles/dialects/iree/AttrTree.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace forall;
using namespace forall::mutation;

/// `text` with `value` after `key`, up to the first of the characters `end`.
static std::string setField(StringRef text, StringRef key, StringRef end,
                            const Twine &value) {
  auto [before, rest] = text.split(key);
  if (rest.empty())
    return text.str();
  return (before + key + value + rest.substr(rest.find_first_of(end))).str();
}

/// Moves a factor of one dimension from one level of a nested layout to
/// another. No level gains threads or subgroups, which the launch might lack.
static std::string changeVectorLayout(Mutant &m, OpaqueAttr layout) {
  StringRef from = m.choices.pick<StringRef>(
      {"thread", "thread", "subgroup", "batch", "outer", "element"});
  StringRef to = m.choices.pick<StringRef>({"batch", "element", "outer"});
  std::string text = layout.getAttrData().str();
  auto read = [&](const Twine &key) {
    return AttrTree::of(layout)[key.str()].getIntegers().value_or(
        SmallVector<int64_t>());
  };
  auto write = [&](const Twine &key, ArrayRef<int64_t> list) {
    text = setField(text, (key + " = [").str(), "]", joined(list));
  };
  SmallVector<int64_t> source = read(from + "_tile"),
                       target = read(to + "_tile"),
                       strides = read(from + "_strides");
  if (from == to || source.empty() || source.size() != target.size())
    return text;
  size_t dim = m.choices.below(source.size());
  // A stride would no longer fit a part of its tile.
  int64_t factor = strides.empty() && source[dim] % 2 == 0 ? 2 : source[dim];
  if (factor < 2)
    return text;
  source[dim] /= factor;
  target[dim] *= factor;
  write(from + "_tile", source);
  write(to + "_tile", target);
  if (dim < strides.size()) {
    strides[dim] = 0;
    write(from + "_strides", strides);
  }
  return text;
}

/// Widens what an integer is known to be, to where 32 or 64 bits overflow.
static std::string changeAssumption(Mutant &m, OpaqueAttr assumption) {
  unsigned bits = m.choices.pick({24, 31, 32, 53, 61, 62});
  return setField(assumption.getAttrData(), "umax = ", ",>",
                  Twine((int64_t(1) << bits) - 1));
}

/// Pairs that take the same element types.
static std::string changeIntrinsic(Mutant &, OpaqueAttr config) {
  constexpr std::pair<StringRef, StringRef> kAlike[] = {
      {"MFMA_F32_16x16x16_F16", "MFMA_F32_32x32x8_F16"},
      {"MFMA_F32_16x16x16_BF16", "MFMA_F32_32x32x8_BF16"},
      {"MFMA_I32_16x16x32_I8", "MFMA_I32_32x32x16_I8"}};
  StringRef text = config.getAttrData();
  for (auto [small, large] : kAlike)
    if (text.contains(small) || text.contains(large))
      return text.contains(small) ? replaced(text, small, large)
                                  : replaced(text, large, small);
  return text.str();
}

/// The sizes in an encoding only help to choose its tiles.
static std::string changeEncoding(Mutant &m, OpaqueAttr encoding) {
  SmallVector<std::string> sizes;
  for (const AttrTree &size : AttrTree::of(encoding)["iteration_sizes"].items)
    sizes.push_back(m.choices.pick<std::string>(
        {size.word, size.word, "?", "1", "2", "7"}));
  return setField(encoding.getAttrData(), "iteration_sizes = [", "]",
                  joined(sizes));
}

bool mutation::changeForeignAttribute(Mutant &m) {
  using Change = std::string (*)(Mutant &, OpaqueAttr);
  constexpr std::pair<StringRef, Change> kChanges[] = {
      {"nested_layout<", changeVectorLayout},
      {"int.assumption<", changeAssumption},
      {"lowering_config<", changeIntrinsic},
      {"encoding<", changeEncoding}};
  llvm::MapVector<OpaqueAttr, Change> found;
  AttrTypeWalker walker;
  walker.addWalk([&](OpaqueAttr attribute) {
    for (auto [start, change] : kChanges)
      if (attribute.getAttrData().starts_with(start))
        found[attribute] = change;
  });
  forEachValue(m, [&](Value value) { walker.walk(value.getType()); });
  m.getBody().walk([&](Operation *op) {
    walker.walk(getProperties(op));
    walker.walk(op->getDiscardableAttrDictionary());
  });
  if (found.empty())
    return false;
  auto [old, change] = m.choices.pick(found);
  auto changed =
      OpaqueAttr::get(old.getDialectNamespace(), change(m, old), old.getType());
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](OpaqueAttr own) { return own == old ? changed : own; });
  forEachValue(m, [&](Value value) {
    value.setType(replacer.replace(value.getType()));
  });
  m.getBody().walk([&](Operation *op) {
    for (DictionaryAttr all :
         {getProperties(op), op->getDiscardableAttrDictionary()})
      for (NamedAttribute own : all)
        if (Attribute now = replacer.replace(own.getValue());
            now != own.getValue())
          setProperty(op, own.getName(), now);
  });
  return changed != old;
}

bool mutation::changeMask(Mutant &m) {
  auto transfer =
      m.pickOp<VectorTransferOpInterface>([](VectorTransferOpInterface own) {
        return own.getTransferRank() && !own.getVectorType().isScalable() &&
               !isa<vector::MaskOp>(own->getParentOp());
      });
  if (!transfer)
    return false;
  if (m.choices.chance(30)) {
    SmallVector<bool> inBounds = transfer.getInBoundsValues();
    bool wasIn =
        std::exchange(inBounds[m.choices.below(inBounds.size())], false);
    transfer->setAttr("in_bounds", m.builder.getBoolArrayAttr(inBounds));
    return wasIn;
  }
  VectorType type = vector::inferTransferOpMaskType(
      transfer.getVectorType(), transfer.getPermutationMap());
  m.builder.setInsertionPoint(transfer);
  SmallVector<Value> bounds;
  for (int64_t size : type.getShape()) {
    int64_t bound = m.choices.chance(50) ? size : m.choices.between(0, size);
    bounds.push_back(
        m.choices.chance(40)
            ? m.addArgument(m.builder.getIndexType(), std::to_string(bound))
            : arith::ConstantIndexOp::create(m.builder, bound));
  }
  Value mask = vector::CreateMaskOp::create(m.builder, type, bounds);
  llvm::TypeSwitch<Operation *>(transfer)
      .Case<vector::TransferReadOp, vector::TransferWriteOp>(
          [&](auto own) { own.getMaskMutable().assign(mask); });
  return true;
}
