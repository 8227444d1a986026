func.func @f(%v: vector<4xf32>) -> f32 {
  %r = vector.reduction <maxnumf>, %v fastmath<nnan,nsz> : vector<4xf32> into f32
  return %r : f32
}
