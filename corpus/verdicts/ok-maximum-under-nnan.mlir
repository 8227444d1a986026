// EXPECT: pass
// WHY: Under nnan and nsz, the two kinds of maximum agree.
func.func @f(%v: vector<4xf32>) -> f32 {
  %r = vector.reduction <maximumf>, %v fastmath<nnan,nsz> : vector<4xf32> into f32
  return %r : f32
}
