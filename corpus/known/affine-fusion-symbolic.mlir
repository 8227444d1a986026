// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: crash
// ARGS: _, _, 0, 1
func.func @f(%arg0: memref<1x1xi32>, %arg1: memref<1x1xi32>, %arg2: index, %arg3: index) {
  %alloc = memref.alloc() : memref<1x1xi32>
  affine.for %arg4 = 0 to 1 {
    affine.for %arg5 = 0 to 1 {
      %0 = affine.load %arg0[%arg4, %arg5] : memref<1x1xi32>
      affine.store %0, %alloc[%arg4, %arg5] : memref<1x1xi32>
    }
  }
  affine.for %arg4 = 0 to %arg2 {
    affine.for %arg5 = 0 to %arg3 {
      %0 = affine.load %arg0[%arg4, %arg5] : memref<1x1xi32>
      affine.store %0, %arg1[0, %arg5] : memref<1x1xi32>
    }
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.apply_registered_pass "affine-loop-fusion" to %0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
}
