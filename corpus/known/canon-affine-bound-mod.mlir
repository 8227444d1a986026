// RUN: mlir-opt %s --canonicalize
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%out: memref<2xi32>, %v: i32) {
  affine.for %row = 0 to 2 {
    affine.for %step = 0 to min affine_map<(r) -> (2, ((3 - r) ceildiv 2) mod 2)>(%row) {
      affine.store %v, %out[%row] : memref<2xi32>
    }
  }
  return
}
