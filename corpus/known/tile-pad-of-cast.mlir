// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<1x1x1xi32>) -> tensor<?x1x1xi32> {
  %c1_i32 = arith.constant 1 : i32
  %cast = tensor.cast %arg0 {op0} : tensor<1x1x1xi32> to tensor<?x1x1xi32>
  %padded = tensor.pad %cast low[0, 0, 0] high[1, 0, 0] {
  ^bb0(%arg1: index, %arg2: index, %arg3: index):
    tensor.yield %c1_i32 : i32
  } {op1} : tensor<?x1x1xi32> to tensor<?x1x1xi32>
  return %padded : tensor<?x1x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 tile_sizes [1, 0, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
