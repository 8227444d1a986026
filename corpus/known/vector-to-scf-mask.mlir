// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(convert-vector-to-scf{full-unroll=true lower-tensors=true}))'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%x: tensor<2x4xi32>, %mask: vector<2x4xi1>, %v: vector<2x4xi32>) -> tensor<2x4xi32> {
  %c0 = arith.constant 0 : index
  %0 = vector.mask %mask { vector.transfer_write %v, %x[%c0, %c0] {in_bounds = [true, true]} : vector<2x4xi32>, tensor<2x4xi32> } : vector<2x4xi1> -> tensor<2x4xi32>
  return %0 : tensor<2x4xi32>
}
