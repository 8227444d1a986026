// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-super-vectorize{virtual-vector-size=4}))'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: memref<1xi32>) {
  affine.for %arg1 = 0 to 1 {
    affine.for %arg2 = affine_map<(d0) -> (d0)>(%arg1) to affine_map<(d0) -> (d0 + 1)>(%arg1) {
      %0 = arith.index_cast %arg2 : index to i32
      affine.store %0, %arg0[%arg2] : memref<1xi32>
    }
  }
  affine.for %arg1 = 0 to 1 {
  }
  return
}
