// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-unroll-annotated-loops))'
// FORMAT: 1
// EXPECT: hang
func.func @f(%cells: memref<16xi32>, %x: i32) {
  %from = arith.constant 9 : index
  %to = arith.constant 1 : index
  %step = arith.constant 4 : index
  scf.for %i = %from to %to step %step {
    memref.store %x, %cells[%i] : memref<16xi32>
  } {unroll_loop}
  return
}
