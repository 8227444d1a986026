// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(arith-int-range-narrowing))'
// FORMAT: 1
// EXPECT: crash
// ARGS: _, _, 1
func.func @f(%arg0: memref<4xi32>, %arg1: memref<4xi32>, %arg2: index) {
  affine.for %arg3 = 0 to %arg2 {
    %0 = affine.load %arg0[%arg3 + 1] : memref<4xi32>
    affine.store %0, %arg1[%arg3] : memref<4xi32>
  }
  return
}
