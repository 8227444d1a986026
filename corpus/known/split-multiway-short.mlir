// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: crash
func.func @f(%a: tensor<3xi32>, %init: tensor<3xi32>) -> tensor<3xi32> {
  %r = linalg.add ins(%a, %a : tensor<3xi32>, tensor<3xi32>) outs(%init : tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiles, %chunks = transform.structured.continuous_tile_sizes %op {dimension = 0, target_size = 4} : (!transform.any_op) -> !transform.any_op
    %parts = transform.structured.split %op after %chunks {dimension = 0, multiway} : !transform.any_op, !transform.any_op
    transform.yield
  }
}
