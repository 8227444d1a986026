// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<2x2xi32>, %arg1: tensor<3xi32>, %arg2: tensor<3xi32>, %arg3: tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>) {
  %unpack = linalg.unpack %arg0 inner_dims_pos = [0] inner_tiles = [2] into %arg1 {op0} : tensor<2x2xi32> -> tensor<3xi32>
  %0 = linalg.add {op1} ins(%unpack, %arg2 : tensor<3xi32>, tensor<3xi32>) outs(%arg3 : tensor<3xi32>) -> tensor<3xi32>
  return %0, %unpack : tensor<3xi32>, tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %transfomed, %loops = transform.test.fuse_and_yield %0 [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
