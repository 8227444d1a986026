// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<2x2x1xi32>, %arg1: tensor<1x2x2x2xi32>, %arg2: tensor<2x2x1xi32>) -> tensor<2x2x1xi32> attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [4, 1, 1] subgroup_size = 1>} {
  %c1 = arith.constant 1 : index
  %0 = tensor.empty() : tensor<1x2x2x2xi32>
  %1 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %0) -> (tensor<1x2x2x2xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg1 into %arg4[%arg3, 0, 0, 0] [1, 2, 2, 2] [1, 1, 1, 1] : tensor<1x2x2x2xi32> into tensor<1x2x2x2xi32>
    }
  } {mapping = [#gpu.thread<x>], producer1}
  %2 = tensor.empty() : tensor<2x1x2xi32>
  %3 = scf.forall (%arg3, %arg4) in (1, 1) shared_outs(%arg5 = %2) -> (tensor<2x1x2xi32>) {
    %extracted_slice = tensor.extract_slice %1[0, %arg4, 0, %arg3] [1, 1, 2, %c1] [1, 1, 1, 1] : tensor<1x2x2x2xi32> to tensor<1x1x2x?xi32>
    %extracted_slice_0 = tensor.extract_slice %arg5[%arg3, 0, %arg4] [%c1, 1, 1] [1, 1, 1] : tensor<2x1x2xi32> to tensor<?x1x1xi32>
    %7 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d1, d2, d3, d0)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%extracted_slice : tensor<1x1x2x?xi32>) outs(%extracted_slice_0 : tensor<?x1x1xi32>) {
    ^bb0(%in: i32, %out: i32):
      %8 = arith.addi %out, %in : i32
      linalg.yield %8 : i32
    } -> tensor<?x1x1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %7 into %arg5[%arg3, 0, %arg4] [%c1, 1, 1] [1, 1, 1] : tensor<?x1x1xi32> into tensor<2x1x2xi32>
    }
  } {mapping = [#gpu.thread<y>, #gpu.thread<x>], producer0}
  %4 = tensor.empty() : tensor<2x2x1xi32>
  %5 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %4) -> (tensor<2x2x1xi32>) {
    %extracted_slice = tensor.extract_slice %arg2[%arg3, 0, 0] [%c1, 2, 1] [1, 1, 1] : tensor<2x2x1xi32> to tensor<?x2x1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg4[%arg3, 0, 0] [%c1, 2, 1] [1, 1, 1] : tensor<?x2x1xi32> into tensor<2x2x1xi32>
    }
  } {mapping = [#gpu.thread<x>], producer2}
  %6 = scf.forall (%arg3, %arg4) in (2, 2) shared_outs(%arg5 = %arg0) -> (tensor<2x2x1xi32>) {
    %extracted_slice = tensor.extract_slice %3[%arg4, 0, %arg3] [1, 1, 1] [1, 1, 1] : tensor<2x1x2xi32> to tensor<1x1x1xi32>
    %extracted_slice_0 = tensor.extract_slice %5[%arg3, %arg4, 0] [1, 1, 1] [1, 1, 1] : tensor<2x2x1xi32> to tensor<1x1x1xi32>
    %extracted_slice_1 = tensor.extract_slice %arg5[%arg3, %arg4, 0] [1, 1, 1] [1, 1, 1] : tensor<2x2x1xi32> to tensor<1x1x1xi32>
    %7 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d1, d2, d0)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%extracted_slice, %extracted_slice_0 : tensor<1x1x1xi32>, tensor<1x1x1xi32>) outs(%extracted_slice_1 : tensor<1x1x1xi32>) {
    ^bb0(%in: i32, %in_2: i32, %out: i32):
      %c1_i32 = arith.constant 1 : i32
      linalg.yield %c1_i32 : i32
    } -> tensor<1x1x1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %7 into %arg5[%arg3, %arg4, 0] [1, 1, 1] [1, 1, 1] : tensor<1x1x1xi32> into tensor<2x2x1xi32>
    }
  } {consumer, mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  return %6 : tensor<2x2x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-fuse-and-hoist-parallel-loops" to %0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %3 = transform.apply_registered_pass "iree-codegen-gpu-combine-value-semantic-barriers" to %2 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
