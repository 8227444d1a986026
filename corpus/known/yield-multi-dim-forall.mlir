// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: crash, hang
// It reads past the end of a list. Two tiled dimensions are enough, but with five
// what it finds there is not harmless.
!t = tensor<1x1x1x1x1xi32>
func.func @f(%a: !t, %b: !t) -> !t {
  %copy = linalg.copy ins(%a : !t) outs(%b : !t) -> !t
  return %copy : !t
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.copy"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %loop = transform.test.fuse_and_yield %op [1, 1, 1, 1, 1] use_forall true : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %done = transform.apply_registered_pass "cse" to %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
