// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-fusion{maximal}))'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%a: memref<3x4xi32>, %out: memref<1x4xi32>) {
  %zero = arith.constant 0 : i32
  affine.for %batch = 0 to 1 {
    affine.for %col = 0 to 4 {
      %sum = affine.for %row = 0 to 3 iter_args(%acc = %zero) -> i32 {
        %x = affine.load %a[%row, %col] : memref<3x4xi32>
        %new = arith.addi %acc, %x : i32
        affine.yield %new : i32
      }
      %bits = affine.for %row = 0 to 3 iter_args(%acc = %zero) -> i32 {
        %x = affine.load %a[%row, %col] : memref<3x4xi32>
        %new = arith.ori %acc, %x : i32
        affine.yield %new : i32
      }
      %r = arith.subi %sum, %bits : i32
      affine.store %r, %out[%batch, %col] : memref<1x4xi32>
    }
  }
  return
}
