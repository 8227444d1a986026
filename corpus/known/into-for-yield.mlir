// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: crash, hang, invalid-ir
func.func @f(%arg0: tensor<1xi32>, %arg1: tensor<1xi32>) -> (tensor<1xi32>, tensor<1xi32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%arg0 : tensor<1xi32>) attrs =  {op0} {
  ^bb0(%out: i32):
    %c1_i32 = arith.constant 1 : i32
    linalg.yield %c1_i32 : i32
  } -> tensor<1xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%0 : tensor<1xi32>) outs(%arg1 : tensor<1xi32>) attrs =  {op1} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1xi32>
  return %1, %0 : tensor<1xi32>, tensor<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops = transform.structured.tile_using_for %0 tile_sizes [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %1 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %1 into %loops : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
