// RUN: mlir-opt %s --transform-interpreter
// FORMAT: 1
// EXPECT: crash
// ARGS: _, _, 1, 1, 1, 1, 1
func.func @f(%in: memref<1x1x1x1x1xi32>, %out: memref<1x1x1x1x1xi32>, %n0: index, %n1: index, %n2: index, %n3: index, %n4: index) {
  %copy = memref.alloc() : memref<1x1x1x1x1xi32>
  affine.for %i0 = 0 to 1 {
    affine.for %i1 = 0 to 1 {
      affine.for %i2 = 0 to 1 {
        affine.for %i3 = 0 to 1 {
          affine.for %i4 = 0 to 1 {
            %v = affine.load %in[%i0, %i1, %i2, %i3, %i4] : memref<1x1x1x1x1xi32>
            affine.store %v, %copy[%i0, %i1, %i2, %i3, %i4] : memref<1x1x1x1x1xi32>
          }
        }
      }
    }
  }
  affine.for %i0 = 0 to %n0 {
    affine.for %i1 = 0 to %n1 {
      affine.for %i2 = 0 to %n2 {
        affine.for %i3 = 0 to %n3 {
          affine.for %i4 = 0 to %n4 {
            %v = affine.load %in[%i0, %i1, %i2, %i3, %i4] : memref<1x1x1x1x1xi32>
            affine.store %v, %out[0, %i1, %i2, %i3, %i4] : memref<1x1x1x1x1xi32>
          }
        }
      }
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
