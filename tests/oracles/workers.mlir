// Each detector on a bad program, and on its clean twin. The lines marked BAD
// and GOOD are the only difference.
// RUN: split-file %s %t
// DEFINE: %{name} =
// DEFINE: %{twins} = grep -v '// BAD' %t/%{name} > %t/good.mlir && grep -v '// GOOD' %t/%{name} > %t/bad.mlir && \
// DEFINE:   forall-fuzz run %t/good.mlir && \
// DEFINE:   %exits 1 forall-fuzz compare %t/good.mlir %t/bad.mlir | FileCheck %t/%{name}
// REDEFINE: %{name} = read-before-write
// RUN: %{twins}
// REDEFINE: %{name} = write-write
// RUN: %{twins}
// REDEFINE: %{name} = same-value-inserts
// RUN: %{twins}
// REDEFINE: %{name} = blocks
// RUN: %{twins}
// REDEFINE: %{name} = reuse
// RUN: %{twins}
// REDEFINE: %{name} = barrier-instance
// RUN: %{twins}
// REDEFINE: %{name} = shuffle
// RUN: %{twins}
// REDEFINE: %{name} = warp-barrier
// RUN: %{twins}

//--- read-before-write
// Run in order, each thread would read its neighbour's old value, as it should.
// CHECK: error: race on buffer, element [1]
// CHECK: read here by thread 0
// CHECK: written here by thread 1, with no barrier in between
// CHECK: reaches argument 0 at [0]
func.func @f(%m: memref<3xi32>) {
  scf.forall (%i) in (2) {
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    %x = memref.load %m[%next] : memref<3xi32>
    gpu.barrier // GOOD
    memref.store %x, %m[%i] : memref<3xi32>
  } {mapping = [#gpu.thread<x>]}
  return
}

//--- write-write
// CHECK: error: race on buffer
// CHECK: written here by iteration 1
func.func @f(%m: memref<index>) {
  %zero = arith.constant 0 : index
  scf.forall (%i) in (2) {
    memref.store %zero, %m[] : memref<index> // GOOD
    memref.store %i, %m[] : memref<index> // BAD
  }
  return
}

//--- same-value-inserts
// CHECK: error: race on shared output, element [0]
func.func @f(%a: tensor<1xi32>, %b: tensor<1xi32>) -> tensor<1xi32> {
  %r = scf.forall (%i) in (1) shared_outs(%o = %b) -> tensor<1xi32> { // GOOD
  %r = scf.forall (%i) in (2) shared_outs(%o = %b) -> tensor<1xi32> { // BAD
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %o[0] [1] [1] : tensor<1xi32> into tensor<1xi32>
    }
  }
  return %r : tensor<1xi32>
}

//--- blocks
// CHECK: error: race on buffer
// CHECK: by block
func.func @f(%m: memref<2xi32>) {
  scf.forall (%i) in (2) {
    %other = affine.apply affine_map<(i) -> (1 - i)>(%i)
    %x = memref.load %m[%other] : memref<2xi32>
    gpu.barrier
    memref.store %x, %m[%i] : memref<2xi32>
  } {mapping = [#gpu.thread<x>]} // GOOD
  } {mapping = [#gpu.block<x>]} // BAD
  return
}

//--- reuse
// Only the entry barrier keeps one trip's writes from the last trip's reads.
// CHECK: error: race on workgroup buffer
func.func @f(%a: tensor<2x2xi32>, %out: memref<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %buffer = bufferization.alloc_tensor() {memory_space = #gpu.address_space<workgroup>} : tensor<2xi32>
  scf.forall (%i) in (2) {
    scf.for %trip = %c0 to %c2 step %c1 {
      gpu.barrier // GOOD
      %x = tensor.extract %a[%trip, %i] : tensor<2x2xi32>
      %mine = tensor.insert %x into %buffer[%i] : tensor<2xi32>
      %all = iree_gpu.value_barrier %mine : tensor<2xi32>
      %other = arith.subi %c1, %i : index
      %y = tensor.extract %all[%other] : tensor<2xi32>
      memref.store %y, %out[%trip, %i] : memref<2x2xi32>
    }
  } {mapping = [#gpu.thread<x>]}
  return
}

//--- barrier-instance
// CHECK: divergence
// CHECK: thread 1 waits here, in another iteration
func.func @f(%m: memref<i32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.forall (%i) in (2) {
    scf.for %trip = %c0 to %c2 step %c1 {
      %waits = arith.cmpi eq, %trip, %c1 : index // GOOD
      %waits = arith.cmpi eq, %trip, %i : index // BAD
      scf.if %waits {
        gpu.barrier
      }
    }
  } {mapping = [#gpu.thread<x>]}
  return
}

//--- shuffle
// CHECK: error: not all workers reach this 'gpu.shuffle'
func.func @f(%m: memref<32xi32>) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %offset = arith.constant 1 : i32
  %width = arith.constant 32 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%x, %y, %z) in (%nx = %c32, %ny = %c1, %nz = %c1) {
    %takes_part = arith.cmpi ult, %x, %c32 : index // GOOD
    %takes_part = arith.cmpi ult, %x, %c1 : index // BAD
    scf.if %takes_part {
      %mine = memref.load %m[%x] : memref<32xi32>
      %theirs, %valid = gpu.shuffle xor %mine, %offset, %width : i32
      memref.store %theirs, %m[%x] : memref<32xi32>
    }
    gpu.terminator
  }
  return
}

//--- warp-barrier
// A warp's barrier orders its own lanes, and no others.
// CHECK: error: race on buffer
func.func @f(%m: memref<64xi32>) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %all = arith.constant -1 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%x, %y, %z) in (%nx = %c64, %ny = %c1, %nz = %c1) {
    %other = arith.xori %x, %c1 : index // GOOD
    %other = arith.xori %x, %c32 : index // BAD
    %value = memref.load %m[%other] : memref<64xi32>
    nvvm.bar.warp.sync %all : i32
    memref.store %value, %m[%x] : memref<64xi32>
    gpu.terminator
  }
  return
}
