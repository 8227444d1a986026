// EXPECT: mismatch
// WHY: The branch is on another of five flags.
func.func @f(%a: i1, %b: i1, %c: i1, %d: i1, %e: i1, %x: i32, %y: i32) -> i32 {
  %r = scf.if %a -> i32 {
    scf.yield %x : i32
  } else {
    scf.yield %y : i32
  }
  return %r : i32
}
