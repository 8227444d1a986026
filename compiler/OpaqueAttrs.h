// For dialects that give a meaning to one attribute, and keep the rest as text.

#ifndef FORALL_COMPILER_OPAQUEATTRS_H
#define FORALL_COMPILER_OPAQUEATTRS_H

#include "mlir/IR/DialectImplementation.h"

namespace forall {

template <typename AttrT>
mlir::Attribute parseOrKeepOpaque(const mlir::Dialect &dialect,
                                  mlir::DialectAsmParser &parser,
                                  mlir::Type type) {
  if (mlir::succeeded(parser.parseOptionalKeyword(AttrT::getMnemonic())))
    return AttrT::parse(parser, type);
  mlir::Builder &builder = parser.getBuilder();
  return mlir::OpaqueAttr::get(builder.getStringAttr(dialect.getNamespace()),
                               parser.getFullSymbolSpec(),
                               type ? type : builder.getNoneType());
}

/// An opaque attribute prints itself, so only `AttrT` comes to its dialect.
template <typename AttrT>
void printWithMnemonic(mlir::Attribute attribute,
                       mlir::DialectAsmPrinter &printer) {
  printer << AttrT::getMnemonic();
  llvm::cast<AttrT>(attribute).print(printer);
}

} // namespace forall

#endif // FORALL_COMPILER_OPAQUEATTRS_H
