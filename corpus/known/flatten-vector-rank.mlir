// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(flatten-memref))'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%m: memref<4x4xi32>, %v: vector<2x4xi32>) {
  %c0 = arith.constant 0 : index
  vector.transfer_write %v, %m[%c0, %c0] {in_bounds = [true, true]} : vector<2x4xi32>, memref<4x4xi32>
  return
}
