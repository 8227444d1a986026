// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: tensor<1x1xi32>) -> tensor<3x1xi32> {
  %c1_i32 = arith.constant 1 : i32
  %padded = tensor.pad %arg0 low[1, 0] high[1, 0] {
  ^bb0(%arg1: index, %arg2: index):
    tensor.yield %c1_i32 : i32
  } {op0} : tensor<1x1xi32> to tensor<3x1xi32>
  return %padded : tensor<3x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 vector_sizes [3, 1] : !transform.any_op
    transform.yield 
  }
}
