// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: mismatch
// ARGS: _, 1
func.func @f(%arg0: memref<1x1xi32>, %arg1: index) {
  affine.for %arg2 = 0 to 1 {
    affine.for %arg3 = 2 to %arg1 {
      %0 = affine.load %arg0[%arg2, %arg3] : memref<1x1xi32>
      %1 = affine.load %arg0[%arg2, %arg3] : memref<1x1xi32>
      %2 = arith.addi %0, %1 : i32
      affine.store %2, %arg0[%arg2, %arg3] : memref<1x1xi32>
    }
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "affine-loop-unroll" with options = {"unroll-factor" = 2 : i64} to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
