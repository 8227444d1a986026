// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: undefined
// Thread 2 has an empty tile at the end of the tensor. Its offset goes into an
// `affine.linearize_index disjoint`, whose result is then poison.
func.func @f(%arg0: tensor<2x1xi32>) -> tensor<1xi32> attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [1, 1, 1] subgroup_size = 1>} {
  %c2 = arith.constant 2 : index
  %0 = scf.forall (%arg1) in (3) shared_outs(%arg2 = %arg0) -> (tensor<2x1xi32>) {
    %1 = affine.min affine_map<(d0, d1) -> (d1 - d0, 1)>(%arg1, %c2)
    %extracted_slice_0 = tensor.extract_slice %arg2[%arg1, 0] [%1, 1] [1, 1] : tensor<2x1xi32> to tensor<?x1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice_0 into %arg2[%arg1, 0] [%1, 1] [1, 1] : tensor<?x1xi32> into tensor<2x1xi32>
    }
  } {consumer, mapping = [#gpu.thread<x>]}
  %collapsed = tensor.collapse_shape %0 [[0, 1]] : tensor<2x1xi32> into tensor<2xi32>
  %extracted_slice = tensor.extract_slice %collapsed[0] [1] [1] : tensor<2xi32> to tensor<1xi32>
  return %extracted_slice : tensor<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-fuse-and-hoist-parallel-loops" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
