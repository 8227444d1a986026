// RUN: mlir-opt %s --math-expand-ops
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%x: f32) -> f32 {
  %low = arith.constant -1.0 : f32
  %high = arith.constant 2.0 : f32
  %y = math.clampf %x to [%low, %high] : f32
  return %y : f32
}
