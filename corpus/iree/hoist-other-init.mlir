// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: tensor<1x1x1xi32>, %arg1: tensor<1x1x1xi32>) -> tensor<1x1x1xi32> attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [1, 1, 1] subgroup_size = 1>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c1_0 = arith.constant 1 : index
  %0 = scf.for %arg2 = %c0 to %c1 step %c1_0 iter_args(%arg3 = %arg0) -> (tensor<1x1x1xi32>) {
    %1 = scf.forall (%arg4) in (1) shared_outs(%arg5 = %arg1) -> (tensor<1x1x1xi32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg5 into %arg5[%arg4, 0, 0] [1, 1, 1] [1, 1, 1] : tensor<1x1x1xi32> into tensor<1x1x1xi32>
      }
    } {consumer, mapping = [#gpu.thread<x>]}
    scf.yield %1 : tensor<1x1x1xi32>
  }
  return %0 : tensor<1x1x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-fuse-and-hoist-parallel-loops" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
