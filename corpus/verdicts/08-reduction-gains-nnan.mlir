// EXPECT: undefined
// WHY: The reduction now promises that no element is NaN.
func.func @f(%v: vector<4xf32>) -> f32 {
  %r = vector.reduction <add>, %v : vector<4xf32> into f32
  return %r : f32
}
