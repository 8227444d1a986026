// RUN: iree-opt %s --iree-transform-dialect-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<3x3x2xi32>, %arg1: tensor<5x2xi32>) -> tensor<3x3x2xi32> {
  %c1_i32 = arith.constant 1 : i32
  %padded = tensor.pad %arg1 low[0, 0] high[1, 1] {
  ^bb0(%arg2: index, %arg3: index):
    tensor.yield %c1_i32 : i32
  } {op1} : tensor<5x2xi32> to tensor<6x3xi32>
  %pack = linalg.pack %padded inner_dims_pos = [0] inner_tiles = [2] into %arg0 {op2} : tensor<6x3xi32> -> tensor<3x3x2xi32>
  return %pack : tensor<3x3x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.tensor.fold_into_pack_and_unpack
    } : !transform.any_op
    transform.yield 
  }
}
