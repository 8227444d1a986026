// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: memref<4x4xi32>, %arg1: memref<4x4xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%arg2, %arg3) = (%c1, %c0) to (%c4, %c4) step (%c2, %c2) {
    %0 = memref.load %arg1[%arg2, %arg3] : memref<4x4xi32>
    memref.store %0, %arg0[%arg2, %arg3] : memref<4x4xi32>
    scf.reduce 
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "scf-parallel-loop-tiling" with options = {"no-min-max-bounds" = true, "parallel-loop-tile-sizes" = [3 : i64]} to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
