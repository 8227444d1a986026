// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: undefined
func.func @f(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %one = arith.constant 1 : i32
  %q = linalg.map ins(%b : tensor<3xi32>) outs(%a : tensor<3xi32>) (%x: i32, %old: i32) {
    %odd = arith.ori %x, %one : i32
    %r = arith.divui %one, %odd : i32
    linalg.yield %r : i32
  }
  return %q : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.map"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %op vector_sizes [4] : !transform.any_op
    transform.yield
  }
}
