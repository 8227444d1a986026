// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: divergence
func.func @f(%arg0: tensor<3xi32>, %arg1: tensor<3xi32>) -> tensor<3xi32> {
  %c3 = arith.constant 3 : index
  %0 = tensor.empty() : tensor<3xi32>
  %1 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %0) -> (tensor<3xi32>) {
    %extracted_slice = tensor.extract_slice %arg1[%arg2] [%c3] [1] : tensor<3xi32> to tensor<?xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg3[%arg2] [%c3] [1] : tensor<?xi32> into tensor<3xi32>
    }
  } {mapping = [#gpu.thread<x>], producer2}
  %2 = tensor.empty() : tensor<3xi32>
  %3 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %2) -> (tensor<3xi32>) {
    %extracted_slice = tensor.extract_slice %1[%arg2] [3] [1] : tensor<3xi32> to tensor<3xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg3[%arg2] [3] [1] : tensor<3xi32> into tensor<3xi32>
    }
  } {mapping = [#gpu.thread<x>], producer1}
  %4 = scf.forall (%arg2) in (2) shared_outs(%arg3 = %arg0) -> (tensor<3xi32>) {
    %5 = affine.apply affine_map<(d0) -> (d0 * 2)>(%arg2)
    %6 = affine.min affine_map<(d0, d1) -> (d1 - d0, 2)>(%5, %c3)
    %extracted_slice = tensor.extract_slice %3[%5] [%6] [1] : tensor<3xi32> to tensor<?xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg3[%5] [%6] [1] : tensor<?xi32> into tensor<3xi32>
    }
  } {consumer, mapping = [#gpu.thread<x>]}
  return %4 : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {producer2} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {producer1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.iree.fuse_forall %0 into %1 : (!transform.any_op, !transform.any_op) -> !transform.any_op
    %3 = transform.structured.match attributes {producer1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %4 = transform.structured.match attributes {consumer} in %arg0 : (!transform.any_op) -> !transform.any_op
    %5 = transform.iree.fuse_forall %3 into %4 : (!transform.any_op, !transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
