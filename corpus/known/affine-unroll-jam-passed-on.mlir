// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-unroll-jam))'
// FORMAT: 1
// EXPECT: mismatch
func.func @last(%a: memref<4xi32>, %start: i32) -> i32 {
  %r = affine.for %i = 0 to 4 iter_args(%old = %start) -> i32 {
    %x = affine.load %a[%i] : memref<4xi32>
    affine.yield %x : i32
  }
  return %r : i32
}
