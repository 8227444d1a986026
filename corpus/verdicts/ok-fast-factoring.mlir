// EXPECT: pass
// WHY: Fast math allows a common factor to be taken out.
func.func @f(%a: f32, %b: f32, %c: f32) -> f32 {
  %p = arith.mulf %a, %b fastmath<fast> : f32
  %q = arith.mulf %a, %c fastmath<fast> : f32
  %r = arith.addf %p, %q fastmath<fast> : f32
  return %r : f32
}
