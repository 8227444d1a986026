// As much of IREE's `iree_codegen` dialect as it takes to read its programs.

#ifndef FORALL_IREECODEGENOPS_TD
#define FORALL_IREECODEGENOPS_TD

include "mlir/Dialect/SCF/IR/DeviceMappingInterface.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def IREECodegen_Dialect : Dialect {
  let name = "iree_codegen";
  let cppNamespace = "::forall::iree_codegen";
  let summary = "IREE's hints. Attributes without a meaning here stay opaque";
  let extraClassDeclaration = [{
    ::mlir::Attribute parseAttribute(::mlir::DialectAsmParser &parser,
                                     ::mlir::Type type) const override;
    void printAttribute(::mlir::Attribute attribute,
                        ::mlir::DialectAsmPrinter &printer) const override;
  }];
}

def WorkgroupMappingAttr : AttrDef<IREECodegen_Dialect, "WorkgroupMapping",
    [DeclareAttrInterfaceMethods<DeviceMappingAttrInterface>]> {
  let mnemonic = "workgroup_mapping";
  let summary = "Maps a loop dimension to workgroups: x, y, z, z:1 and so on";
  let parameters = (ins "int64_t":$id);
  let hasCustomAssemblyFormat = 1;
}

class IREECodegen_HintOp<string mnemonic>
    : Op<IREECodegen_Dialect, mnemonic,
         [Pure, AllTypesMatch<["source", "result"]>]> {
  let results = (outs AnyShaped:$result);
}

def FusionBarrierOp : IREECodegen_HintOp<"fusion_barrier"> {
  let summary = "Gives its operand, and keeps producers from being fused";
  let arguments = (ins AnyShaped:$source);
  let assemblyFormat = "$source attr-dict `:` type($result)";
}

def SwizzleHintOp : IREECodegen_HintOp<"swizzle_hint"> {
  let summary = "Gives its operand, and suggests a layout for it";
  let arguments = (ins AnyShaped:$source, AnyAttr:$swizzle);
  let assemblyFormat = "$source `[` $swizzle attr-dict `]` `:` type($result)";
}

#endif // FORALL_IREECODEGENOPS_TD
