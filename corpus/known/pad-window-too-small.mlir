// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: undefined
// The input has more elements than the window reaches. Padding takes its size from the loops alone,
// and so pads it by a negative amount.
func.func @f(%in: tensor<9xf32>, %filter: tensor<2xf32>, %init: tensor<3xf32>) -> tensor<3xf32> {
  %out = linalg.conv_1d ins(%in, %filter : tensor<9xf32>, tensor<2xf32>) outs(%init : tensor<3xf32>) -> tensor<3xf32>
  return %out : tensor<3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.conv_1d"]} in %root : (!transform.any_op) -> !transform.any_op
    %padded, %pad = transform.structured.pad_tiling_interface %op to padding_sizes [4, 0] pad_to_multiple_of
      {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
