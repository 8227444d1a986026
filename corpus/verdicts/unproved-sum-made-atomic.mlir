// EXPECT: pass
// WHY: The numbers are equal in this order of workers, but the sum has lost its order.
func.func @f(%a: memref<8xf32>, %s: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %x = memref.load %a[%i] : memref<8xf32>
    %o = memref.load %s[] : memref<f32>
    %n = arith.addf %o, %x : f32
    memref.store %n, %s[] : memref<f32>
  }
  return
}
