// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: crash
// ARGS: 1, 1, 1
func.func @f(%arg0: tensor<?xi32>, %arg1: tensor<?xi32>, %arg2: index) -> tensor<?xi32> {
  %0 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %arg1) -> (tensor<?xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg4 into %arg4[%arg3] [%arg2] [1] : tensor<?xi32> into tensor<?xi32>
    }
  } {mapping = [#gpu.thread<x>], producer0}
  %1 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %arg0) -> (tensor<?xi32>) {
    %extracted_slice = tensor.extract_slice %0[%arg3] [1] [1] : tensor<?xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg4[%arg3] [1] [1] : tensor<1xi32> into tensor<?xi32>
    }
  } {consumer, mapping = [#gpu.thread<x>]}
  return %1 : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {consumer} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {producer0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.iree.fuse_forall %1 into %0 : (!transform.any_op, !transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
