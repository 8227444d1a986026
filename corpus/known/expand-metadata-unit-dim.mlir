// RUN: mlir-opt %s --expand-strided-metadata
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: _, 3
func.func @f(%cube: memref<4x5x3xf32, strided<[?, ?, ?]>>, %j: index) -> f32 {
  %c0 = arith.constant 0 : index
  %row = memref.subview %cube[0, 0, 0] [1, 5, 1] [1, 1, 1]
      : memref<4x5x3xf32, strided<[?, ?, ?]>> to memref<1x5xf32, strided<[?, ?]>>
  %x = memref.load %row[%c0, %j] : memref<1x5xf32, strided<[?, ?]>>
  return %x : f32
}
