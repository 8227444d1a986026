// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: _, 1
func.func @f(%arg0: tensor<1x4xi32>, %arg1: index) -> tensor<?x1xi32> attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [1, 1, 1] subgroup_size = 1>} {
  %c0_i32 = arith.constant 0 : i32
  %0 = linalg.fill ins(%c0_i32 : i32) outs(%arg0 : tensor<1x4xi32>) -> tensor<1x4xi32>
  %1 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %0) -> (tensor<1x4xi32>) {
    %2 = tensor.empty() : tensor<4x1xi32>
    %3 = scf.forall (%arg4) in (2) shared_outs(%arg5 = %arg3) -> (tensor<1x4xi32>) {
      %4 = affine.apply affine_map<(d0) -> (d0 * 2)>(%arg4)
      %extracted_slice_0 = tensor.extract_slice %2[%arg4, 0] [2, 1] [1, 1] : tensor<4x1xi32> to tensor<2x1xi32>
      %extracted_slice_1 = tensor.extract_slice %arg5[0, %4] [1, 2] [1, 1] : tensor<1x4xi32> to tensor<1x2xi32>
      %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%extracted_slice_0 : tensor<2x1xi32>) outs(%extracted_slice_1 : tensor<1x2xi32>) {
      ^bb0(%in: i32, %out: i32):
        %c1_i32 = arith.constant 1 : i32
        linalg.yield %c1_i32 : i32
      } -> tensor<1x2xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %5 into %arg5[0, %4] [1, 2] [1, 1] : tensor<1x2xi32> into tensor<1x4xi32>
      }
    } {consumer, mapping = [#iree_gpu.lane_id<0>]}
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %3 into %arg3[0, %arg2] [1, 4] [1, 1] : tensor<1x4xi32> into tensor<1x4xi32>
    }
  } {mapping = [#gpu.warp<x>]}
  %extracted_slice = tensor.extract_slice %1[0, 0] [%arg1, 1] [1, 1] : tensor<1x4xi32> to tensor<?x1xi32>
  return %extracted_slice : tensor<?x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-fuse-and-hoist-parallel-loops" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
