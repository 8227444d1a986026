// Ops and attributes under IREE's names, so that one case file and one set of
// semantics serve both compilers.

#ifndef FORALL_IREEGPUOPS_TD
#define FORALL_IREEGPUOPS_TD

include "mlir/Dialect/SCF/IR/DeviceMappingInterface.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def IREEGPU_Dialect : Dialect {
  let name = "iree_gpu";
  let cppNamespace = "::forall::iree_gpu";
  let summary = "Synchronization of GPU threads on tensors";
  let extraClassDeclaration = [{
    ::mlir::Attribute parseAttribute(::mlir::DialectAsmParser &parser,
                                     ::mlir::Type type) const override;
    void printAttribute(::mlir::Attribute attribute,
                        ::mlir::DialectAsmPrinter &printer) const override;
  }];
}

def LaneIdAttr : AttrDef<IREEGPU_Dialect, "LaneId",
    [DeclareAttrInterfaceMethods<DeviceMappingAttrInterface>]> {
  let mnemonic = "lane_id";
  let summary = "Maps a loop dimension to the lanes of a warp";
  let parameters = (ins "int64_t":$dim);
  let assemblyFormat = "`<` $dim `>`";
}

class IREEGPU_Op<string mnemonic, list<Trait> traits = []>
    : Op<IREEGPU_Dialect, mnemonic, traits>;

// The barriers are not speculatable: hoisting one out of its loop removes it.
def BarrierRegionOp : IREEGPU_Op<"barrier_region",
    [RecursiveMemoryEffects, SingleBlock]> {
  let summary = "A barrier, a body, and another barrier";
  let description = [{
    The block's arguments alias the inputs, and the results alias what it
    yields. A slice that is taken inside and yielded is read before the second
    barrier.
  }];
  let arguments = (ins Variadic<AnyType>:$inputs);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    (`ins` `(` $inputs^ `:` type($inputs) `)`)? $region attr-dict
    (`:` type($results)^)?
  }];
  let hasRegionVerifier = 1;
}

def YieldOp : IREEGPU_Op<"yield",
    [Pure, Terminator, HasParent<"BarrierRegionOp">]> {
  let summary = "Gives the results of a barrier region";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def ValueBarrierOp : IREEGPU_Op<"value_barrier", [NoMemoryEffect]> {
  let summary = "A barrier whose results alias its inputs";
  let arguments = (ins Variadic<AnyShaped>:$inputs);
  let results = (outs Variadic<AnyShaped>:$results);
  let assemblyFormat = [{
    $inputs attr-dict `:` type($inputs)
    custom<SameTypes>(ref(type($inputs)), type($results))
  }];
  let hasVerifier = 1;
}

def ShuffleTensorOp : IREEGPU_Op<"shuffle_tensor", [AttrSizedOperandSegments]> {
  let summary = "Writes one slice of shared storage, waits, and reads another";
  let description = [{
    `shared` is a memref, or a tensor that gives the first contents of storage
    which all workers of the workgroup share.

    ```mlir
    %column = iree_gpu.shuffle_tensor %row[%i, 0] [1, 4] [1, 1]
        to %shared[0, %i] [4, 1] [1, 1]
        : tensor<4xf32> -> memref<4x4xf32> -> tensor<4xf32>
    ```
  }];
  let arguments = (ins
    AnyRankedTensor:$source,
    Variadic<Index>:$source_offsets,
    Variadic<Index>:$source_sizes,
    Variadic<Index>:$source_strides,
    DenseI64ArrayAttr:$static_source_offsets,
    DenseI64ArrayAttr:$static_source_sizes,
    DenseI64ArrayAttr:$static_source_strides,
    AnyTypeOf<[AnyMemRef, AnyRankedTensor]>:$shared,
    Variadic<Index>:$result_offsets,
    Variadic<Index>:$result_sizes,
    Variadic<Index>:$result_strides,
    DenseI64ArrayAttr:$static_result_offsets,
    DenseI64ArrayAttr:$static_result_sizes,
    DenseI64ArrayAttr:$static_result_strides);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = [{
    $source ``
    custom<DynamicIndexList>($source_offsets, $static_source_offsets)
    custom<DynamicIndexList>($source_sizes, $static_source_sizes)
    custom<DynamicIndexList>($source_strides, $static_source_strides)
    `to` $shared ``
    custom<DynamicIndexList>($result_offsets, $static_result_offsets)
    custom<DynamicIndexList>($result_sizes, $static_result_sizes)
    custom<DynamicIndexList>($result_strides, $static_result_strides)
    attr-dict `:` type($source) `->` type($shared) `->` type($result)
  }];
  let extraClassDeclaration = [{
    ::forall::Slice getWrittenSlice();
    ::forall::Slice getReadSlice();
  }];
  let hasVerifier = 1;
}

#endif // FORALL_IREEGPUOPS_TD
