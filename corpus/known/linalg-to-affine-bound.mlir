// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(convert-linalg-to-affine-loops))'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%m: memref<4xi32>, %v: i32) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %n = %c1 to %c4 step %c1 {
    %start = memref.subview %m[0] [%n] [1] : memref<4xi32> to memref<?xi32, strided<[1]>>
    linalg.fill ins(%v : i32) outs(%start : memref<?xi32, strided<[1]>>)
  }
  return
}
