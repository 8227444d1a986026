// This passes. One edit leads to the known issue that it is named after.
// EXPECT: pass
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(scf-for-loop-peeling))'
// ARGS: 2, 4
func.func @f(%from: index, %to: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %count = scf.for %i = %from to %to step %c3 iter_args(%n = %c0) -> index {
    %next = arith.addi %n, %c1 : index
    scf.yield %next : index
  }
  return %count : index
}
