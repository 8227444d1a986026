// EXPECT: mismatch, unsupported
// WHY: A store through the view changes the bytes below it.
func.func @f(%x: i8) -> (i8, i8) {
  %c0 = arith.constant 0 : index
  %p = memref.alloc() : memref<4xi8>
  %v = memref.view %p[%c0][] : memref<4xi8> to memref<4xi8>
  memref.store %x, %v[%c0] : memref<4xi8>
  %r = memref.load %p[%c0] : memref<4xi8>
  return %r, %x : i8, i8
}
