// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: tensor<2x1xi32>) -> tensor<2x1xi32> attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [1, 1, 1] subgroup_size = 1>} {
  %c0_i32 = arith.constant 0 : i32
  %0 = linalg.fill ins(%c0_i32 : i32) outs(%arg0 : tensor<2x1xi32>) -> tensor<2x1xi32>
  %1 = scf.forall (%arg1) in (1) shared_outs(%arg2 = %0) -> (tensor<2x1xi32>) {
    %extracted_slice = tensor.extract_slice %arg2[0, %arg1] [1, 1] [1, 1] : tensor<2x1xi32> to tensor<1x1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg2[0, %arg1] [1, 1] [1, 1] : tensor<1x1xi32> into tensor<2x1xi32>
    }
  } {consumer, mapping = [#gpu.thread<x>]}
  return %1 : tensor<2x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-fuse-and-hoist-parallel-loops" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
