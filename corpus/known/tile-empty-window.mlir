// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: undefined
func.func @f(%arg0: tensor<3xi32>, %arg1: tensor<3xi32>, %arg2: tensor<1xi32>) -> tensor<1xi32> {
  %0 = linalg.conv_1d {op0} ins(%arg0, %arg1 : tensor<3xi32>, tensor<3xi32>) outs(%arg2 : tensor<1xi32>) -> tensor<1xi32>
  %c1_i32 = arith.constant 1 : i32
  %1 = linalg.fill {op2} ins(%c1_i32 : i32) outs(%0 : tensor<1xi32>) -> tensor<1xi32>
  return %1 : tensor<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op2} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 num_threads [3] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %1 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %1 into %forall_op : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
