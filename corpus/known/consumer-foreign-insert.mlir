// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%a: tensor<2xi32>, %b: tensor<2xi32>, %out: tensor<2xi32>) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%carried = %a) -> (tensor<2xi32>) {
    %tile = tensor.extract_slice %carried[%i] [1] [1] : tensor<2xi32> to tensor<1xi32>
    %next = tensor.insert_slice %tile into %b[%i] [1] [1] : tensor<1xi32> into tensor<2xi32>
    scf.yield %next : tensor<2xi32>
  }
  %1 = linalg.copy ins(%0 : tensor<2xi32>) outs(%out : tensor<2xi32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %copy = transform.structured.match ops{["linalg.copy"]} in %root : (!transform.any_op) -> !transform.any_op
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    %fused, %new = transform.test.fuse_consumer %copy into(%loop) : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
