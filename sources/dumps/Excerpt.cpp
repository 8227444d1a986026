#include "sources/dumps/Excerpt.h"

#include "targets/external/Exchange.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace forall;

StringRef forall::getSymbolName(Operation *op) {
  auto name = dyn_cast_if_present<StringAttr>(findProperty(op, "sym_name"));
  return name ? name.strref() : "";
}

bool forall::isFunction(Operation *op) {
  return (isNamed(op, "func.func") || isNamed(op, "util.func")) &&
         op->getNumRegions() == 1 && !op->getRegion(0).empty();
}

SmallVector<StringRef> forall::listStoredGlobals(Operation *op) {
  SmallVector<StringRef> names;
  op->walk([&](Operation *inner) {
    if (isNamed(inner, "util.global.store"))
      if (auto name = dyn_cast_if_present<FlatSymbolRefAttr>(
              findProperty(inner, "global")))
        names.push_back(name.getValue());
  });
  return names;
}

static void addReferences(Operation *op, llvm::StringSet<> &names) {
  op->walk([&](Operation *inner) {
    for (DictionaryAttr attributes :
         {getProperties(inner), inner->getDiscardableAttrDictionary()})
      attributes.walk<WalkOrder::PreOrder>([&](SymbolRefAttr symbol) {
        names.insert(symbol.getRootReference());
        return WalkResult::skip();
      });
  });
}

SmallVector<Operation *> forall::listEntries(Operation *root) {
  SmallVector<Operation *> functions;
  llvm::StringSet<> used;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isFunction(op))
      functions.push_back(op);
    return isFunction(op) ? WalkResult::skip() : WalkResult::advance();
  });
  auto isPrivate = [](Operation *function) {
    auto visibility = dyn_cast_if_present<StringAttr>(
        findProperty(function, "sym_visibility"));
    return visibility && visibility != "public";
  };
  if (llvm::any_of(functions, isPrivate))
    addReferences(root, used);
  llvm::erase_if(functions, [&](Operation *function) {
    return isPrivate(function) && used.contains(getSymbolName(function));
  });
  return functions;
}

Excerpt::Excerpt(Operation *function) : function(function) {
  parts.insert(function);
  llvm::StringSet<> names;
  for (size_t numSeen = 0; numSeen < parts.size();) {
    for (; numSeen < parts.size(); ++numSeen)
      addReferences(parts[numSeen], names);
    for (Operation &op : *function->getBlock())
      if (names.contains(getSymbolName(&op)) ||
          (isNamed(&op, "util.initializer") &&
           llvm::any_of(listStoredGlobals(&op),
                        [&](StringRef name) { return names.contains(name); })))
        parts.insert(&op);
  }
  StringRef name = getSymbolName(function);
  for (Operation &op : *function->getBlock())
    if (auto launched = dyn_cast_if_present<FlatSymbolRefAttr>(
            findProperty(&op, "function_ref"));
        launched && launched.getValue() == name)
      parts.insert(&op);
  if (Block *variant = function->getParentOp()->getBlock())
    for (Operation &op : *variant)
      if (isNamed(&op, "hal.executable.export") && getSymbolName(&op) == name)
        parts.insert(&op);
}

bool Excerpt::touches(Operation *op) const {
  return llvm::any_of(parts, [&](Operation *part) {
    return part->isAncestor(op) || op->isAncestor(part);
  });
}

uint64_t Excerpt::getFingerprint() const {
  // A sum, so that it does not change when a pass only reorders symbols.
  uint64_t sum = 0;
  for (Operation *part : parts) {
    OwningOpRef<Operation *> alone = part->clone();
    sum += llvm::xxh3_64bits(printVerbatim(*alone));
  }
  return sum;
}

/// The attributes of IREE's outermost module name these.
static bool isDeviceGlobal(Operation *op) {
  auto type = dyn_cast_if_present<TypeAttr>(findProperty(op, "type"));
  return isNamed(op, "util.global") && type && isa<OpaqueType>(type.getValue());
}

Operation *Excerpt::copyAround(Operation *container) const {
  Operation *copy = container->cloneWithoutRegions();
  Block &body = copy->getRegion(0).emplaceBlock();
  for (Operation &op : container->getRegion(0).front())
    if (parts.contains(&op) || isDeviceGlobal(&op) ||
        op.getName().getStringRef().ends_with("_end"))
      body.push_back(op.clone());
    else if (op.isAncestor(function))
      body.push_back(copyAround(&op));
  return copy;
}

std::string Excerpt::print() const {
  Operation *root = function;
  while (root->getParentOp())
    root = root->getParentOp();
  OwningOpRef<Operation *> copy = copyAround(root);
  return printVerbatim(*copy) + "\n";
}
