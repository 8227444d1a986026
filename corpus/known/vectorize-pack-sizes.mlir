// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<1x1x1xi32>, %arg1: tensor<1x1x1x1xi32>) -> tensor<1x1x1x1xi32> {
  %pack = linalg.pack %arg0 inner_dims_pos = [0] inner_tiles = [1] into %arg1 {op0} : tensor<1x1x1xi32> -> tensor<1x1x1x1xi32>
  return %pack : tensor<1x1x1x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 vector_sizes [1, 1, 1] : !transform.any_op
    transform.yield 
  }
}
