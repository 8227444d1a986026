// RUN: mlir-opt %s --pass-pipeline='builtin.module(one-shot-bufferize)'
// FORMAT: 1
// EXPECT: undefined
func.func @f(%v: vector<4xi32>, %old: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %mask = vector.constant_mask [3] : vector<4xi1>
  %0 = vector.transfer_write %v, %old[%c0], %mask {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
  return %0 : tensor<4xi32>
}
