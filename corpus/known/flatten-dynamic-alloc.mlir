// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(flatten-memref))'
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: 3x4, 3
func.func @f(%x: memref<?x4xi32>, %n: index) -> memref<?x4xi32> {
  %copy = memref.alloc(%n) : memref<?x4xi32>
  memref.copy %x, %copy : memref<?x4xi32> to memref<?x4xi32>
  return %copy : memref<?x4xi32>
}
