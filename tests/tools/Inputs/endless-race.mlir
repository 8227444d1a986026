func.func @f(%m: memref<i32>, %x: i32) {
  cf.br ^again
^again:
  scf.forall (%i) in (64) {
    %old = memref.load %m[] : memref<i32>
    memref.store %x, %m[] : memref<i32>
  }
  cf.br ^again
}
