// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: tensor<2x1x2xi32>, %arg1: tensor<2x1xi32>) -> (tensor<2x1xi32>, tensor<2x1x2xi32>) {
  %c0_i32 = arith.constant 0 : i32
  %0 = linalg.fill {op1} ins(%c0_i32 : i32) outs(%arg0 : tensor<2x1x2xi32>) -> tensor<2x1x2xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%0 : tensor<2x1x2xi32>) outs(%arg1 : tensor<2x1xi32>) attrs =  {op2} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<2x1xi32>
  return %1, %0 : tensor<2x1xi32>, tensor<2x1x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op2} in %arg0 : (!transform.any_op) -> !transform.any_op
    %transfomed, %loops = transform.test.fuse_and_yield %0 [1, 0] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
}
