// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: memref<4x4xi32>) {
  affine.for %arg1 = 0 to 1 {
  }
  affine.for %arg1 = 0 to 3 {
    affine.for %arg2 = 0 to 3 {
      %0 = affine.load %arg0[%arg1, %arg2] : memref<4x4xi32>
      affine.store %0, %arg0[%arg1 + 1, %arg2] : memref<4x4xi32>
    }
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "affine-loop-tile" with options = {"tile-size" = 2 : i64} to %0 : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %3 = transform.apply_registered_pass "affine-loop-fusion" to %2 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
