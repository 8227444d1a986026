// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(arith-unsigned-when-equivalent))'
// FORMAT: 1
// EXPECT: crash
func.func @f(%arg0: memref<1xi32>, %arg1: memref<1xi32>) {
  affine.for %arg2 = 0 to 1 {
    affine.for %arg3 = affine_map<(d0) -> (d0)>(%arg2) to min affine_map<(d0) -> (d0 + 1, 1)>(%arg2) {
      %0 = affine.load %arg1[%arg3] : memref<1xi32>
      affine.store %0, %arg0[%arg3] : memref<1xi32>
    }
  }
  return
}
