// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: race
func.func @f(%arg0: tensor<2x1xi32>, %arg1: memref<i32>, %arg2: tensor<2x2x1xi32>) attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [1, 1, 1] subgroup_size = 1>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c1_0 = arith.constant 1 : index
  %0 = scf.for %arg3 = %c0 to %c1 step %c1_0 iter_args(%arg4 = %arg0) -> (tensor<2x1xi32>) {
    %1 = memref.load %arg1[] : memref<i32>
    memref.store %1, %arg1[] : memref<i32>
    %extracted_slice = tensor.extract_slice %arg2[%arg3, 0, 0] [1, 2, 1] [1, 1, 1] : tensor<2x2x1xi32> to tensor<2x1xi32>
    %2 = scf.forall (%arg5) in (2) shared_outs(%arg6 = %arg4) -> (tensor<2x1xi32>) {
      %extracted_slice_1 = tensor.extract_slice %extracted_slice[%arg5, 0] [1, 1] [1, 1] : tensor<2x1xi32> to tensor<1x1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %extracted_slice_1 into %arg6[%arg5, 0] [1, 1] [1, 1] : tensor<1x1xi32> into tensor<2x1xi32>
      }
    } {consumer, mapping = [#gpu.thread<x>]}
    scf.yield %2 : tensor<2x1xi32>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-codegen-gpu-fuse-and-hoist-parallel-loops" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
