// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: undefined
func.func @f(%arg0: tensor<1x2xi32>, %arg1: tensor<3xi32>, %arg2: tensor<3xi32>) -> tensor<3xi32> {
  %0:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1 mod 2)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d1)>], iterator_types = ["reduction", "parallel"]} ins(%arg0 : tensor<1x2xi32>) outs(%arg1, %arg2 : tensor<3xi32>, tensor<3xi32>) attrs =  {op0} {
  ^bb0(%in: i32, %out: i32, %out_0: i32):
    %1 = arith.addi %out, %in : i32
    %c1_i32 = arith.constant 1 : i32
    %2 = arith.addi %out_0, %c1_i32 : i32
    linalg.yield %1, %2 : i32, i32
  } -> (tensor<3xi32>, tensor<3xi32>)
  return %0#1 : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fill_op:3, %split_op, %combining_op, %for_op = transform.structured.tile_reduction_using_for %0 by tile_sizes = [1, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield 
  }
}
