// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-optimize-tensor-insert-extract-slices))'
// FORMAT: 1
// EXPECT: mismatch
// ARGS: _, 0, _
func.func @f(%t: tensor<4xi32>, %n: index, %written: vector<4xi1>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %ones = arith.constant dense<1> : vector<4xi32>
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%acc = %t) -> tensor<4xi32> {
    %read = vector.create_mask %n : vector<4xi1>
    %old = vector.transfer_read %acc[%c0], %zero, %read {in_bounds = [true]} : tensor<4xi32>, vector<4xi32>
    %new = arith.addi %old, %ones : vector<4xi32>
    %next = vector.transfer_write %new, %acc[%c0], %written {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
    scf.yield %next : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}
