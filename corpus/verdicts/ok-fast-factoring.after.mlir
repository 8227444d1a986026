func.func @f(%a: f32, %b: f32, %c: f32) -> f32 {
  %p = arith.addf %b, %c fastmath<fast> : f32
  %r = arith.mulf %a, %p fastmath<fast> : f32
  return %r : f32
}
