// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<1xi32>, %arg1: tensor<1x1xi32>) -> tensor<1xi32> attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [1, 1, 1] subgroup_size = 1>} {
  %0 = tensor.empty() : tensor<1x1xi32>
  %1 = scf.forall (%arg2, %arg3) in (1, 1) shared_outs(%arg4 = %0) -> (tensor<1x1xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg1 into %arg4[%arg2, %arg3] [1, 1] [1, 1] : tensor<1x1xi32> into tensor<1x1xi32>
    }
  } {mapping = [#gpu.thread<y>, #gpu.thread<x>], producer0}
  %collapsed = tensor.collapse_shape %1 [[0, 1]] : tensor<1x1xi32> into tensor<1xi32>
  %2 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %arg0) -> (tensor<1xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %collapsed into %arg3[%arg2] [1] [1] : tensor<1xi32> into tensor<1xi32>
    }
  } {consumer, mapping = [#gpu.thread<x>]}
  return %2 : tensor<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-fuse-and-hoist-parallel-loops" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
