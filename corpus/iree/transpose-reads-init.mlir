// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: undefined
// ARGS: 1x1x1, 1x1x1, 1x1x1
func.func @f(%arg0: tensor<1x?x1xi32>, %arg1: tensor<1x?x1xi32>, %arg2: tensor<1x?x1xi32>) -> tensor<1x?x1xi32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<1x?x1xi32>) outs(%arg1 : tensor<1x?x1xi32>) attrs =  {op0} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %out : i32
  } -> tensor<1x?x1xi32>
  %transposed = linalg.transpose ins(%0 : tensor<1x?x1xi32>) outs(%arg2 : tensor<1x?x1xi32>) permutation = [2, 1, 0]  {op1}
  return %transposed : tensor<1x?x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-global-opt-generalize-linalg-named-ops" to %0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %3 = transform.apply_registered_pass "iree-global-opt-propagate-linalg-transpose" to %2 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
