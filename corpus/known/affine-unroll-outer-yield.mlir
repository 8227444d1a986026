// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-unroll))'
// FORMAT: 1
// EXPECT: mismatch
// ARGS: 1, 7
func.func @f(%start: i32, %other: i32) -> (i32, i32) {
  %0:2 = affine.for %i = 0 to 5 iter_args(%a = %start, %b = %start) -> (i32, i32) {
    %twice = arith.addi %a, %a : i32
    affine.yield %twice, %other : i32, i32
  }
  return %0#0, %0#1 : i32, i32
}
