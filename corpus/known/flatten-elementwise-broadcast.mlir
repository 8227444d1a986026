// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%x: tensor<2x3xi32>, %y: tensor<3x2xi32>) -> tensor<3x2xi32> {
  %0 = linalg.transpose ins(%x : tensor<2x3xi32>) outs(%y : tensor<3x2xi32>) permutation = [1, 0]
  return %0 : tensor<3x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.transpose"]} in %root : (!transform.any_op) -> !transform.any_op
    %0 = transform.structured.flatten_elementwise %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
