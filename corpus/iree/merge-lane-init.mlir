// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: tensor<2x2xi32>) -> tensor<2x2xi32> attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [1, 1, 1] subgroup_size = 1>} {
  %c1_i32 = arith.constant 1 : i32
  %0 = scf.forall (%arg1) in (1) shared_outs(%arg2 = %arg0) -> (tensor<2x2xi32>) {
    %1 = linalg.fill ins(%c1_i32 : i32) outs(%arg2 : tensor<2x2xi32>) -> tensor<2x2xi32>
    %2 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %1) -> (tensor<2x2xi32>) {
      %extracted_slice = tensor.extract_slice %arg4[0, %arg3] [2, 1] [1, 1] : tensor<2x2xi32> to tensor<2x1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %extracted_slice into %arg4[0, %arg3] [2, 1] [1, 1] : tensor<2x1xi32> into tensor<2x2xi32>
      }
    } {consumer, mapping = [#iree_gpu.lane_id<0>]}
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %2 into %arg2[0, %arg1] [2, 2] [1, 1] : tensor<2x2xi32> into tensor<2x2xi32>
    }
  } {mapping = [#gpu.warp<x>]}
  return %0 : tensor<2x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-fuse-and-hoist-parallel-loops" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
