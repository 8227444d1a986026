// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-decompose-memrefs))'
// FORMAT: 1
// EXPECT: mismatch
// ARGS: _, 2
func.func @f(%table: memref<4x4xi32>, %column: index) -> vector<4xi32> {
  %c1 = arith.constant 1 : index
  %filler = arith.constant 99 : i32
  %tail = vector.transfer_read %table[%c1, %column], %filler : memref<4x4xi32>, vector<4xi32>
  return %tail : vector<4xi32>
}
