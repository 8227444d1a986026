// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: tensor<1x1x4xi32>) -> tensor<1x1x4xi32> attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [4, 1, 1] subgroup_size = 1>} {
  %0 = scf.forall (%arg1) in (2) shared_outs(%arg2 = %arg0) -> (tensor<1x1x4xi32>) {
    %1 = affine.apply affine_map<(d0) -> (d0 * 2)>(%arg1)
    %2 = tensor.empty() : tensor<1x1x4xi32>
    %3 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %2) -> (tensor<1x1x4xi32>) {
      %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} outs(%arg4 : tensor<1x1x4xi32>) {
      ^bb0(%out: i32):
        %6 = arith.index_cast %arg1 : index to i32
        linalg.yield %6 : i32
      } -> tensor<1x1x4xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %5 into %arg4[%arg3, 0, 0] [1, 1, 4] [1, 1, 1] : tensor<1x1x4xi32> into tensor<1x1x4xi32>
      }
    } {mapping = [#gpu.thread<linear_dim_0>]}
    %extracted_slice = tensor.extract_slice %arg2[0, 0, %1] [1, 1, 2] [1, 1, 1] : tensor<1x1x4xi32> to tensor<1x1x2xi32>
    %4 = scf.forall (%arg3) in (2) shared_outs(%arg4 = %extracted_slice) -> (tensor<1x1x2xi32>) {
      %extracted_slice_0 = tensor.extract_slice %3[0, 0, %arg3] [1, 1, 1] [1, 1, 1] : tensor<1x1x4xi32> to tensor<1x1x1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %extracted_slice_0 into %arg4[0, 0, %arg3] [1, 1, 1] [1, 1, 1] : tensor<1x1x1xi32> into tensor<1x1x2xi32>
      }
    } {consumer, mapping = [#iree_gpu.lane_id<0>]}
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %4 into %arg2[0, 0, %1] [1, 1, 2] [1, 1, 1] : tensor<1x1x2xi32> into tensor<1x1x4xi32>
    }
  } {mapping = [#gpu.warp<x>]}
  return %0 : tensor<1x1x4xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-fuse-and-hoist-parallel-loops" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
