// RUN: mlir-opt %s --affine-loop-fusion='maximal=true'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%in: memref<4x4xi32>, %doubled: memref<4x4xi32>, %shifted: memref<4x4xi32>) {
  %copy = memref.alloc() : memref<4x4xi32>
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 2 {
      %0 = affine.load %in[%i, %j] : memref<4x4xi32>
      affine.store %0, %copy[%i, %j] : memref<4x4xi32>
    }
  }
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 2 {
      %0 = affine.load %copy[%i + 1, %j] : memref<4x4xi32>
      affine.store %0, %shifted[%i, %j] : memref<4x4xi32>
    }
  }
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 2 {
      %0 = affine.load %in[%i floordiv 2, %j] : memref<4x4xi32>
      affine.store %0, %doubled[%i, %j] : memref<4x4xi32>
    }
  }
  return
}
