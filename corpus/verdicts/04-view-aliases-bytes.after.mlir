func.func @f(%x: i8) -> (i8, i8) {
  %r = arith.constant 77 : i8
  return %r, %x : i8, i8
}
