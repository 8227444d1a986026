// RUN: mlir-opt %s --affine-loop-fusion
// FORMAT: 1
// EXPECT: undefined
func.func @f(%arg0: memref<3x3xi32>, %arg1: memref<3x3xi32>, %arg2: memref<3x3xi32>) {
  affine.for %arg3 = 0 to 2 {
    affine.for %arg4 = 0 to 2 {
      %0 = affine.load %arg1[%arg3, %arg4] : memref<3x3xi32>
      affine.store %0, %arg2[%arg3, %arg4] : memref<3x3xi32>
    }
  }
  affine.for %arg3 = 0 to 2 {
    affine.for %arg4 = 0 to 2 {
      %0 = affine.load %arg2[%arg3, %arg4 + 1] : memref<3x3xi32>
      affine.store %0, %arg0[%arg3, %arg4] : memref<3x3xi32>
    }
  }
  return
}
