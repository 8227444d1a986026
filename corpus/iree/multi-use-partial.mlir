// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: undefined
func.func @f(%arg0: tensor<2x2x2xi32>, %arg1: tensor<1x1x1xi32>) -> (tensor<1x1x1xi32>, tensor<2x1x1xi32>) {
  %0 = tensor.empty() : tensor<2x1x1xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + 1, d2 + 1)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<2x2x2xi32>) outs(%0 : tensor<2x1x1xi32>) attrs =  {op0} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<2x1x1xi32>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0 + 1, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%1 : tensor<2x1x1xi32>) outs(%arg1 : tensor<1x1x1xi32>) attrs =  {op1} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1x1x1xi32>
  return %2, %1 : tensor<1x1x1xi32>, tensor<2x1x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "iree-dispatch-creation-fuse-multi-use-elementwise-producer" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
