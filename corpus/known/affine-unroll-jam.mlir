// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-unroll-jam))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: memref<5x5xi32>) {
  affine.for %arg1 = 0 to 4 {
    affine.for %arg2 = 0 to 3 {
      %0 = affine.load %arg0[%arg2, %arg1 + 1] : memref<5x5xi32>
      affine.store %0, %arg0[%arg1, %arg2] : memref<5x5xi32>
    }
  }
  return
}
