// EXPECT: pass
// WHY: The flag contract lets a round trip through a narrower type go, overflow and all.
func.func @f(%x: f32) -> f32 {
  %a = arith.truncf %x fastmath<contract> : f32 to f16
  %r = arith.extf %a fastmath<contract> : f16 to f32
  return %r : f32
}
