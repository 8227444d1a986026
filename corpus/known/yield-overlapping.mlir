// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: tensor<2x1xi32>, %arg1: tensor<2x1x2xi32>, %arg2: tensor<2x1xi32>) -> (tensor<2x1xi32>, tensor<2x1xi32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} outs(%arg0 : tensor<2x1xi32>) attrs =  {op0} {
  ^bb0(%out: i32):
    %c1_i32 = arith.constant 1 : i32
    %2 = arith.addi %out, %c1_i32 : i32
    linalg.yield %2 : i32
  } -> tensor<2x1xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%0, %arg1 : tensor<2x1xi32>, tensor<2x1x2xi32>) outs(%arg2 : tensor<2x1xi32>) attrs =  {op1} {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %c1_i32 = arith.constant 1 : i32
    %2 = arith.addi %out, %c1_i32 : i32
    linalg.yield %2 : i32
  } -> tensor<2x1xi32>
  return %1, %0 : tensor<2x1xi32>, tensor<2x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %transfomed, %loops:2 = transform.test.fuse_and_yield %0 [0, 1, 1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield 
  }
}
