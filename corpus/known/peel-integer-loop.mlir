// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(scf-for-loop-peeling))'
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: 10
func.func @f(%to: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c4 = arith.constant 4 : i32
  %sum = scf.for %i = %c0 to %to step %c4 iter_args(%s = %c0) -> i32 : i32 {
    %next = arith.addi %s, %i : i32
    scf.yield %next : i32
  }
  return %sum : i32
}
