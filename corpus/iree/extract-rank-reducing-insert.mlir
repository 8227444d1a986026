// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<2x2xi32>) -> tensor<1x2xi32> attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [1, 1, 1] subgroup_size = 1>} {
  %0 = scf.forall (%arg1, %arg2) in (2, 2) shared_outs(%arg3 = %arg0) -> (tensor<2x2xi32>) {
    %extracted_slice_0 = tensor.extract_slice %arg3[%arg1, %arg2] [1, 1] [1, 1] : tensor<2x2xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice_0 into %arg3[%arg1, %arg2] [1, 1] [1, 1] : tensor<1xi32> into tensor<2x2xi32>
    }
  } {consumer, mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  %extracted_slice = tensor.extract_slice %0[0, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<1x2xi32>
  return %extracted_slice : tensor<1x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-fuse-and-hoist-parallel-loops" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
