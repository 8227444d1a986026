// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-invariant-code-motion))'
// FORMAT: 1
// EXPECT: mismatch
// ARGS: 0, 1, 2
func.func @f(%n: index, %before: i32, %inside: i32) -> i32 {
  %cell = memref.alloc() : memref<i32>
  affine.store %before, %cell[] : memref<i32>
  affine.for %i = 0 to %n {
    affine.store %inside, %cell[] : memref<i32>
  }
  %last = affine.load %cell[] : memref<i32>
  return %last : i32
}
