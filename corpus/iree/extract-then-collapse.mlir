// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<2x2xi32>) -> tensor<1xi32> attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [1, 1, 1] subgroup_size = 1>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c1_0 = arith.constant 1 : index
  %0 = scf.for %arg1 = %c0 to %c1 step %c1_0 iter_args(%arg2 = %arg0) -> (tensor<2x2xi32>) {
    %1 = scf.forall (%arg3, %arg4) in (1, 1) shared_outs(%arg5 = %arg2) -> (tensor<2x2xi32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg5 into %arg5[%arg3, %arg4] [2, 2] [1, 1] : tensor<2x2xi32> into tensor<2x2xi32>
      }
    } {mapping = [#gpu.warp<y>, #gpu.warp<x>]}
    scf.yield %1 : tensor<2x2xi32>
  }
  %extracted_slice = tensor.extract_slice %0[0, 0] [1, 1] [1, 1] : tensor<2x2xi32> to tensor<1x1xi32>
  %collapsed = tensor.collapse_shape %extracted_slice [[0, 1]] : tensor<1x1xi32> into tensor<1xi32>
  return %collapsed : tensor<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-fuse-and-hoist-parallel-loops" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
