// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-super-vectorize{virtual-vector-size=4}))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: memref<2x2xi32>, %arg1: memref<2x2xi32>) {
  affine.for %arg2 = 0 to 1 {
    affine.for %arg3 = 0 to 1 {
      %0 = affine.load %arg0[%arg2, %arg3] : memref<2x2xi32>
      affine.store %0, %arg1[%arg2, %arg3] : memref<2x2xi32>
    }
  }
  return
}
