// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-data-copy-generate))'
// FORMAT: 1
// EXPECT: undefined
func.func @f(%arg0: memref<3x3xi32>, %arg1: memref<3x3xi32>) {
  affine.for %arg2 = 0 to 1 {
    affine.for %arg3 = 0 to 3 step 2 {
      %0 = affine.load %arg0[%arg2, %arg3] : memref<3x3xi32>
      affine.store %0, %arg1[%arg2, %arg3] : memref<3x3xi32>
    }
  }
  return
}
