// RUN: iree-opt %s --affine-loop-fusion='maximal=true'
// FORMAT: 1
// EXPECT: mismatch
// ARGS: _, _, 0
func.func @f(%in: memref<2xi32>, %out: memref<2xi32>, %n: index) {
  %copy = memref.alloc() : memref<2xi32>
  affine.for %i = 0 to 2 {
    %x = affine.load %in[%i] : memref<2xi32>
    affine.store %x, %copy[%i] : memref<2xi32>
  }
  affine.for %i = 0 to %n {
    %x = affine.load %in[%i] : memref<2xi32>
    affine.store %x, %out[%i] : memref<2xi32>
  }
  return
}
