func.func @f(%a: memref<8xf32>, %s: memref<f32>) {
  scf.forall (%i) in (8) {
    %x = memref.load %a[%i] : memref<8xf32>
    %o = memref.atomic_rmw addf %x, %s[] : (f32, memref<f32>) -> f32
  }
  return
}
