// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: undefined
func.func @f(%arg0: tensor<2x2x2xi32>, %arg1: tensor<1x2x2x2xi32>) -> tensor<2x2x2xi32> {
  %unpack = linalg.unpack %arg1 inner_dims_pos = [0] inner_tiles = [2] into %arg0 {op1} : tensor<1x2x2x2xi32> -> tensor<2x2x2xi32>
  return %unpack : tensor<2x2x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 num_threads [4, 1, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
