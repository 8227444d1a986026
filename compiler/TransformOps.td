// This project's ops in the transform dialect.

#ifndef FORALL_TRANSFORMOPS_TD
#define FORALL_TRANSFORMOPS_TD

include "mlir/Dialect/Transform/IR/TransformDialect.td"
include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class ForallTransformOp<string mnemonic, list<Trait> traits = []>
    : Op<Transform_Dialect, mnemonic,
         traits # [DeclareOpInterfaceMethods<TransformOpInterface>]> {
  let cppNamespace = "::forall";
}

def FuseForallOp : ForallTransformOp<"iree.fuse_forall",
    [FunctionalStyleTransformOpTrait, MemoryEffectsOpInterface]> {
  let summary = "Fuses one scf.forall into another that reads its result";
  let description = [{
    `form` is "write_region" (the default), "read_region" or "shuffle". A
    shuffle allocates in `address_space`, or else goes through the producer's
    init.

    Consumes both handles and returns the fused loop. Fails silenceably, with
    the IR untouched, if the loops cannot be fused correctly.
  }];
  let arguments = (ins TransformHandleTypeInterface:$producer,
                       TransformHandleTypeInterface:$consumer,
                       OptionalAttr<StrAttr>:$form,
                       OptionalAttr<AnyAttr>:$address_space);
  let results = (outs TransformHandleTypeInterface:$result);
  let assemblyFormat = [{
    $producer `into` $consumer attr-dict `:` functional-type(operands, results)
  }];
  let hasVerifier = 1;
}

// An op that rewrites below its targets, whose handle stays valid.
class InPlaceTransformOp<string mnemonic> : ForallTransformOp<mnemonic,
    [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let arguments = (ins TransformHandleTypeInterface:$target);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

def InjectFaultOp : InPlaceTransformOp<"fuzz.inject_fault"> {
  let summary = "Applies a deliberate bug, if the IR has a place for it";
  let arguments = (ins StrAttr:$fault, TransformHandleTypeInterface:$target);
  let assemblyFormat = "$fault `in` $target attr-dict `:` type($target)";
  let hasVerifier = 1;
}

def ToWarpExecuteOp : InPlaceTransformOp<"fuzz.to_warp_execute_on_lane_0"> {
  let summary = "Turns guards for lane 0 into gpu.warp_execute_on_lane_0";
  let description = [{
    Rewrites each `scf.if` that lets only the threads with x = 0 in, in a
    `gpu.launch` whose blocks are exactly one warp wide. Fails silenceably if
    there is none.
  }];
}

def WarpDistributeOp : InPlaceTransformOp<"fuzz.warp_distribute"> {
  let summary = "Spreads the vectors of gpu.warp_execute_on_lane_0 over lanes";
  let description = [{
    Applies MLIR's vector distribution patterns, with reductions as butterflies
    of `gpu.shuffle`, and lowers what remains to `scf.if`.
  }];
}

def PauseOp : ForallTransformOp<"fuzz.pause",
    [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Lets the harness look at the payload";
  let description = [{
    The linked target puts one after each call of `@checkpoint`. It calls
    `PauseOp::handler`, if that is set, and ends the schedule if it gives false.
  }];
  let assemblyFormat = "attr-dict";
  let extraClassDeclaration = [{
    static inline ::llvm::function_ref<bool()> handler;
  }];
}

#endif // FORALL_TRANSFORMOPS_TD
