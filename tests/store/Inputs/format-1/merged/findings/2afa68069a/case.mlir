// RUN: forall-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: undefined
func.func @f(%arg0: tensor<1xi32>, %arg1: tensor<1xi32>) -> tensor<1xi32> {
  %0 = tensor.empty() : tensor<1xi32>
  %1 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %0) -> (tensor<1xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg1 into %arg3[%arg2] [1] [1] : tensor<1xi32> into tensor<1xi32>
    }
  } {mapping = [#gpu.thread<x>], producer0}
  %2 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %arg0) -> (tensor<1xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %1 into %arg3[%arg2] [1] [1] : tensor<1xi32> into tensor<1xi32>
    }
  } {consumer, mapping = [#gpu.thread<x>]}
  return %2 : tensor<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {consumer} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {producer0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.iree.fuse_forall %1 into %0 : (!transform.any_op, !transform.any_op) -> !transform.any_op
    %3 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.fuzz.inject_fault "wrong-loop-start" in %3 : !transform.any_op
    transform.yield 
  }
}
