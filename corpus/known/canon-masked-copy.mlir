// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(canonicalize))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%from: tensor<4xi32>, %to: tensor<4xi32>, %mask: vector<4xi1>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %v = vector.transfer_read %from[%c0], %zero, %mask {in_bounds = [true]} : tensor<4xi32>, vector<4xi32>
  %0 = vector.transfer_write %v, %to[%c0], %mask {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
  return %0 : tensor<4xi32>
}
