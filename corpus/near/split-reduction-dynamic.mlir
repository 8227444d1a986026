// This passes. One edit leads to the known issue that it is named after.
// EXPECT: pass
func.func @f(%a: tensor<3x4xi32>, %x: tensor<4xi32>, %y: tensor<3xi32>) -> tensor<3xi32> {
  %0 = linalg.matvec ins(%a, %x : tensor<3x4xi32>, tensor<4xi32>) outs(%y : tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matvec"]} in %root : (!transform.any_op) -> !transform.any_op
    %0:4 = transform.structured.split_reduction %op {split_factor = 2} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
