// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<2x2x3xi32>, %arg1: tensor<2x1x3xi32>, %arg2: tensor<2x3x2xi32>) -> tensor<2x1x3xi32> {
  %0 = linalg.conv_1d_nwc_wcf {dilations = dense<1> : tensor<1xi64>, op0, strides = dense<1> : tensor<1xi64>} ins(%arg2, %arg0 : tensor<2x3x2xi32>, tensor<2x2x3xi32>) outs(%arg1 : tensor<2x1x3xi32>) -> tensor<2x1x3xi32>
  return %0 : tensor<2x1x3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "linalg-generalize-named-ops" to %0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %3 = transform.apply_registered_pass "linalg-fold-unit-extent-dims" to %2 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
