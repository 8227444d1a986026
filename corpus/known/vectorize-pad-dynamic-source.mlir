// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: undefined
// ARGS: 1
func.func @f(%arg0: tensor<?xi32>) -> tensor<3xi32> {
  %c0_i32 = arith.constant 0 : i32
  %padded = tensor.pad %arg0 low[1] high[1] {
  ^bb0(%arg1: index):
    tensor.yield %c0_i32 : i32
  } : tensor<?xi32> to tensor<3xi32>
  return %padded : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.vectorize_children_and_apply_patterns %0 {vectorize_nd_extract, vectorize_padding} : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
