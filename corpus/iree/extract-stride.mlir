// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: mismatch
// ARGS: 2x2x3, 1
func.func @f(%arg0: tensor<?x2x3xi32>, %arg1: index) -> tensor<?x?x2xi32> attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [1, 1, 1] subgroup_size = 1>} {
  %0 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %arg0) -> (tensor<?x2x3xi32>) {
    %extracted_slice_0 = tensor.extract_slice %arg3[%arg2, 0, 0] [2, 2, 3] [1, 1, 1] : tensor<?x2x3xi32> to tensor<2x2x3xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice_0 into %arg3[%arg2, 0, 0] [2, 2, 3] [1, 1, 1] : tensor<2x2x3xi32> into tensor<?x2x3xi32>
    }
  } {consumer, mapping = [#gpu.thread<x>]}
  %extracted_slice = tensor.extract_slice %0[0, 0, 0] [%arg1, %arg1, 2] [1, 1, 2] : tensor<?x2x3xi32> to tensor<?x?x2xi32>
  return %extracted_slice : tensor<?x?x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-fuse-and-hoist-parallel-loops" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
