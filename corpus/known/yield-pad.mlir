// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<1xi32>, %arg1: tensor<1x2xi32>) -> (tensor<1x2xi32>, tensor<2xi32>) {
  %c1_i32 = arith.constant 1 : i32
  %padded = tensor.pad %arg0 low[0] high[1] {
  ^bb0(%arg2: index):
    tensor.yield %c1_i32 : i32
  } {op0} : tensor<1xi32> to tensor<2xi32>
  %pack = linalg.pack %padded padding_value(%c1_i32 : i32) inner_dims_pos = [0] inner_tiles = [2] into %arg1 {op1} : tensor<2xi32> -> tensor<1x2xi32>
  return %pack, %padded : tensor<1x2xi32>, tensor<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %transfomed, %loops = transform.test.fuse_and_yield %0 [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
