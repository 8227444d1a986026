// RUN: mlir-opt %s --math-expand-ops
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%x: f32) -> f32 {
  %y = math.sinh %x : f32
  return %y : f32
}
