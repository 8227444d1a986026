// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%x: tensor<1x4x4x3xf32>, %w: tensor<?x2x2x3xf32>, %y: tensor<1x3x3x?xf32>) -> tensor<1x3x3x?xf32> {
  %0 = linalg.conv_2d_nhwc_fhwc ins(%x, %w : tensor<1x4x4x3xf32>, tensor<?x2x2x3xf32>) outs(%y : tensor<1x3x3x?xf32>) -> tensor<1x3x3x?xf32>
  return %0 : tensor<1x3x3x?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.conv_2d_nhwc_fhwc"]} in %root : (!transform.any_op) -> !transform.any_op
    %0 = transform.structured.transpose_conv2d %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
