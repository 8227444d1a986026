// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: undefined
func.func @f(%arg0: tensor<1x2xi32>, %arg1: tensor<2x1xi32>) -> tensor<1x2xi32> {
  %c1 = arith.constant 1 : index
  %0 = tensor.empty() : tensor<2x1xi32>
  %1 = scf.forall (%arg2, %arg3) in (1, 1) shared_outs(%arg4 = %0) -> (tensor<2x1xi32>) {
    %extracted_slice = tensor.extract_slice %arg4[%arg2, %arg3] [%c1, 1] [1, 1] : tensor<2x1xi32> to tensor<?x1xi32>
    %3 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg2)
    %extracted_slice_0 = tensor.extract_slice %arg1[%3, %arg3] [%3, 1] [1, 1] : tensor<2x1xi32> to tensor<?x1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg4[%arg2, %arg3] [%c1, 1] [1, 1] : tensor<?x1xi32> into tensor<2x1xi32>
      tensor.parallel_insert_slice %extracted_slice_0 into %arg4[%3, %arg3] [%3, 1] [1, 1] : tensor<?x1xi32> into tensor<2x1xi32>
    }
  } {mapping = [#gpu.thread<y>, #gpu.thread<x>], producer0}
  %2 = scf.forall (%arg2) in (2) shared_outs(%arg3 = %arg0) -> (tensor<1x2xi32>) {
    %extracted_slice = tensor.extract_slice %1[%arg2, 0] [1, 1] [1, 1] : tensor<2x1xi32> to tensor<1x1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg3[0, %arg2] [1, 1] [1, 1] : tensor<1x1xi32> into tensor<1x2xi32>
    }
  } {consumer, mapping = [#gpu.thread<x>]}
  return %2 : tensor<1x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {consumer} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {producer0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.iree.fuse_forall %1 into %0 : (!transform.any_op, !transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
