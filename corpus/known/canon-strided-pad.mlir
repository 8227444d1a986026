// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(canonicalize))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: tensor<2x2xi32>, %arg1: tensor<7x2xi32>) -> tensor<7x2xi32> {
  %c1_i32 = arith.constant 1 : i32
  %padded = tensor.pad %arg0 low[1, 0] high[1, 0] {
  ^bb0(%arg2: index, %arg3: index):
    tensor.yield %c1_i32 : i32
  } : tensor<2x2xi32> to tensor<4x2xi32>
  %0 = linalg.fill ins(%c1_i32 : i32) outs(%arg1 : tensor<7x2xi32>) -> tensor<7x2xi32>
  %inserted_slice = tensor.insert_slice %padded into %0[0, 0] [4, 2] [2, 1] : tensor<4x2xi32> into tensor<7x2xi32>
  return %inserted_slice : tensor<7x2xi32>
}
