// EXPECT: pass
// WHY: A map that overflows has no value, so its lowering may promise nsw.
func.func @f(%a: memref<4xindex>) -> index {
  %c0 = arith.constant 0 : index
  %x = memref.load %a[%c0] : memref<4xindex>
  %r = affine.apply affine_map<(d0) -> (d0 * 4)>(%x)
  return %r : index
}
