// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-coalescing))'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%m: memref<4x4xi32>, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    scf.for %j = %c4 to %c4 step %c1 {
      memref.store %v, %m[%i, %j] : memref<4x4xi32>
    }
  }
  return
}
