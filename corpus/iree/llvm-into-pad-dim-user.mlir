// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: crash
// ARGS: 1x1x1
func.func @f(%arg0: tensor<1x?x1xi32>) -> tensor<2x?x1xi32> {
  %c1_i32 = arith.constant 1 : i32
  %c1_i32_0 = arith.constant 1 : i32
  %0 = linalg.fill {op0} ins(%c1_i32_0 : i32) outs(%arg0 : tensor<1x?x1xi32>) -> tensor<1x?x1xi32>
  %padded = tensor.pad %0 low[0, 1, 0] high[1, 0, 0] {
  ^bb0(%arg1: index, %arg2: index, %arg3: index):
    tensor.yield %c1_i32 : i32
  } {op1} : tensor<1x?x1xi32> to tensor<2x?x1xi32>
  return %padded : tensor<2x?x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 tile_sizes [1, 0, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %1 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %1 into %forall_op : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
