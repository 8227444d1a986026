// RUN: mlir-opt %s --canonicalize
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%v: vector<1xf32>, %mask: vector<1xi1>) -> f32 {
  %r = vector.mask %mask { vector.reduction <add>, %v : vector<1xf32> into f32 } : vector<1xi1> -> f32
  return %r : f32
}
