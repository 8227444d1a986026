// This passes. One edit leads to the known issue that it is named after.
// EXPECT: pass
func.func @f(%arg0: tensor<2xi32>, %arg1: tensor<3xi32>) -> tensor<3xi32> {
  %inserted_slice = tensor.insert_slice %arg0 into %arg1[0] [2] [1] : tensor<2xi32> into tensor<3xi32>
  return %inserted_slice : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.vectorize_children_and_apply_patterns %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
