// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: 1x1, 1, _
func.func @f(%arg0: tensor<1x?xi32>, %arg1: index, %arg2: tensor<1xi32>) -> (tensor<1x?xi32>, tensor<1xi32>) {
  %0 = tensor.empty(%arg1) : tensor<1x?x1xi32>
  %1 = scf.forall (%arg3) in (0) shared_outs(%arg4 = %0) -> (tensor<1x?x1xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg4 into %arg4[%arg3, 0, 0] [1, %arg1, 1] [1, 1, 1] : tensor<1x?x1xi32> into tensor<1x?x1xi32>
    }
  } {mapping = [#gpu.thread<x>], producer0}
  %2 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %arg0) -> (tensor<1x?xi32>) {
    %extracted_slice = tensor.extract_slice %1[%arg3, 0, 0] [1, %arg1, 1] [1, 1, 1] : tensor<1x?x1xi32> to tensor<1x?x1xi32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%extracted_slice : tensor<1x?x1xi32>) outs(%arg4 : tensor<1x?xi32>) {
    ^bb0(%in: i32, %out: i32):
      %4 = arith.addi %out, %in : i32
      linalg.yield %4 : i32
    } -> tensor<1x?xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %3 into %arg4[%arg3, 0] [1, %arg1] [1, 1] : tensor<1x?xi32> into tensor<1x?xi32>
    }
  } {consumer, mapping = [#gpu.thread<x>]}
  return %2, %arg2 : tensor<1x?xi32>, tensor<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {consumer} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {producer0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.iree.fuse_forall %1 into %0 : (!transform.any_op, !transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
