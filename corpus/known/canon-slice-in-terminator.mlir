// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<2x3xi32>, %arg1: tensor<2x3xi32>, %arg2: tensor<2x2x2xi32>) -> (tensor<2x2x2xi32>, tensor<2x3xi32>) {
  %c1_i32 = arith.constant 1 : i32
  %transposed = linalg.transpose ins(%arg0 : tensor<2x3xi32>) outs(%arg1 : tensor<2x3xi32>) permutation = [0, 1]  {op0}
  %pack = linalg.pack %transposed padding_value(%c1_i32 : i32) inner_dims_pos = [1] inner_tiles = [2] into %arg2 {op2} : tensor<2x3xi32> -> tensor<2x2x2xi32>
  return %pack, %transposed : tensor<2x2x2xi32>, tensor<2x3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {op2} in %arg0 : (!transform.any_op) -> !transform.any_op
    %transfomed, %loops = transform.test.fuse_and_yield %0 [1, 0] use_forall true : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %1 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %1 {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    transform.yield 
  }
}
