func.func @f(%a: f32, %b: f32) -> f32 {
  %less = arith.cmpf olt, %a, %b : f32
  %r = arith.select %less, %a, %b : f32
  return %r : f32
}
