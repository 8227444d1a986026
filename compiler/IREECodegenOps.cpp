#include "compiler/IREECodegenOps.h"

#include "compiler/OpaqueAttrs.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace forall;
using namespace forall::iree_codegen;

#include "compiler/IREECodegenDialect.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/IREECodegenAttrs.cpp.inc"

#define GET_OP_CLASSES
#include "compiler/IREECodegenOps.cpp.inc"

void IREECodegenDialect::initialize() {
  allowUnknownOperations();
  addAttributes<WorkgroupMappingAttr>();
  addOperations<FusionBarrierOp, SwizzleHintOp>();
}

Attribute IREECodegenDialect::parseAttribute(DialectAsmParser &parser,
                                             Type type) const {
  return parseOrKeepOpaque<WorkgroupMappingAttr>(*this, parser, type);
}

void IREECodegenDialect::printAttribute(Attribute attribute,
                                        DialectAsmPrinter &printer) const {
  printWithMnemonic<WorkgroupMappingAttr>(attribute, printer);
}

static constexpr StringLiteral kWorkgroupAxes = "xyz";
static constexpr int64_t kLastAxis = 2;

Attribute WorkgroupMappingAttr::parse(AsmParser &parser, Type) {
  StringRef axis;
  uint16_t beyond = 0;
  if (parser.parseLess() || parser.parseKeyword(&axis) ||
      (axis == "z" && succeeded(parser.parseOptionalColon()) &&
       parser.parseInteger(beyond)) ||
      parser.parseGreater())
    return {};
  if (axis.size() != 1 || !kWorkgroupAxes.contains(axis)) {
    parser.emitError(parser.getNameLoc(), "expected x, y or z");
    return {};
  }
  return get(parser.getContext(), int64_t(kWorkgroupAxes.find(axis)) + beyond);
}

void WorkgroupMappingAttr::print(AsmPrinter &printer) const {
  printer << "<" << kWorkgroupAxes[std::min(getId(), kLastAxis)];
  if (getId() > kLastAxis)
    printer << ":" << getId() - kLastAxis;
  printer << ">";
}

int64_t WorkgroupMappingAttr::getMappingId() const { return getId(); }
bool WorkgroupMappingAttr::isLinearMapping() const { return false; }
int64_t WorkgroupMappingAttr::getRelativeIndex() const { return getId(); }
