// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: crash, hang, invalid-ir
func.func @f(%arg0: tensor<1x2x2xi32>) -> tensor<1x2x2xi32> {
  %c1_i32 = arith.constant 1 : i32
  %0 = linalg.fill {op2} ins(%c1_i32 : i32) outs(%arg0 : tensor<1x2x2xi32>) -> tensor<1x2x2xi32>
  return %0 : tensor<1x2x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op2} in %arg0 : (!transform.any_op) -> !transform.any_op
    %transfomed, %loops = transform.test.fuse_and_yield %0 [1, 0, 1] use_forall true : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %1 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.apply_registered_pass "loop-invariant-code-motion" to %1 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
