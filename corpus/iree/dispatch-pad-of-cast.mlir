// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: crash
func.func @f(%arg0: tensor<1xi32>) -> tensor<?xi32> {
  %c1_i32 = arith.constant 1 : i32
  %cast = tensor.cast %arg0 {op0} : tensor<1xi32> to tensor<?xi32>
  %padded = tensor.pad %cast low[0] high[1] {
  ^bb0(%arg1: index):
    tensor.yield %c1_i32 : i32
  } {op1} : tensor<?xi32> to tensor<?xi32>
  return %padded : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-dispatch-creation-form-dispatch-regions" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
