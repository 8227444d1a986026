#include "oracles/dialects/iree/LaunchConfig.h"

#include "compiler/IREECodegen.h"
#include "oracles/dialects/Records.h"

using namespace mlir;
using namespace forall;

static void readTranslationInfo(const AttrTree &info, LaunchConfig &config) {
  // Its dictionary of options may have the same keys.
  for (const AttrTree &item : info.items) {
    if (item.key == "subgroup_size")
      config.subgroupSize = item.getInteger().value_or(0);
    if (auto sizes = item.getIntegers(); sizes && item.key == "workgroup_size")
      config.workgroupSize.assign(*sizes);
  }
}

static void readWorkgroupSize(Attribute list, LaunchConfig &config) {
  if (auto wide = dyn_cast_if_present<DenseI64ArrayAttr>(list))
    config.workgroupSize.assign(wide.asArrayRef());
  if (auto narrow = dyn_cast_if_present<DenseI32ArrayAttr>(list))
    config.workgroupSize.assign(narrow.asArrayRef().begin(),
                                narrow.asArrayRef().end());
  if (auto items = dyn_cast_if_present<ArrayAttr>(list);
      items && llvm::all_of(items, llvm::IsaPred<IntegerAttr>))
    config.workgroupSize =
        llvm::map_to_vector<3>(items.getAsRange<IntegerAttr>(),
                               [](IntegerAttr size) { return size.getInt(); });
}

/// Until IREE has distributed the function, the region only has a placeholder.
static bool computesGrid(Region &region) {
  return region.hasOneBlock() && !region.front().empty() &&
         region.front().back().getNumOperands() == 3 &&
         llvm::all_of(llvm::drop_end(region.front()), [](Operation &op) {
           return op.isRegistered() || forwardsOperands(&op);
         });
}

static void readEntry(ForeignOp entry, LaunchConfig &config) {
  readWorkgroupSize(entry.find("workgroup_size"), config);
  if (auto size = dyn_cast_if_present<IntegerAttr>(entry.find("subgroup_size")))
    config.subgroupSize = size.getInt();
  if (entry->getNumRegions() && computesGrid(entry->getRegion(0)))
    config.count = &entry->getRegion(0);
  config.hasCondition |= bool(entry.find("condition_fallback"));
}

LaunchConfig LaunchConfig::find(func::FuncOp function) {
  LaunchConfig config;
  readWorkgroupSize(function->getAttr(kKnownBlockSize), config);
  if (auto info = function->getAttrOfType<OpaqueAttr>(kTranslationInfo);
      info && config.workgroupSize.empty())
    readTranslationInfo(AttrTree::of(info), config);
  if (Block *variant = function->getParentOp()->getBlock())
    for (Operation &op : *variant)
      if (isNamed(&op, "hal.executable.export") &&
          ForeignOp(&op).find("sym_name") == function.getNameAttr())
        readEntry(ForeignOp(&op), config);
  for (Operation &op : *function->getBlock())
    if (isNamed(&op, "iree_codegen.dispatch_config") &&
        ForeignOp(&op).find("function_ref") == SymbolRefAttr::get(function))
      readEntry(ForeignOp(&op), config);
  if (Operation *variant = function->getParentOp()->getParentOp();
      variant && !config.subgroupSize && !config.workgroupSize.empty())
    if (auto choices = ForeignOp(variant)
                           .getTree("target")["subgroup_size_choices"]
                           .getIntegers();
        choices && choices->size() == 1)
      config.subgroupSize = choices->front();
  if (!config.workgroupSize.empty())
    config.workgroupSize.resize(3, 1);
  return config;
}
