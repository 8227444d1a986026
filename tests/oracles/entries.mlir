// Each kind of entry point and event, as three programs: the lines marked OLD are
// in the original, GOOD in a right version, BAD in a wrong one, and NEW in both.
// RUN: split-file %s %t
// DEFINE: %{name} =
// DEFINE: %{triplet} = grep -Ev '// (GOOD|BAD|NEW)' %t/%{name} > %t/old.mlir && \
// DEFINE:   sed '/\/\/ OLD$/d;/\/\/ BAD$/d' %t/%{name} > %t/good.mlir && sed '/\/\/ OLD$/d;/\/\/ GOOD$/d' %t/%{name} > %t/bad.mlir && \
// DEFINE:   { forall-fuzz compare %t/old.mlir %t/good.mlir && %exits 1 forall-fuzz compare %t/old.mlir %t/bad.mlir; } | FileCheck %t/%{name}
// REDEFINE: %{name} = bindings
// RUN: %{triplet}
// REDEFINE: %{name} = threads
// RUN: %{triplet}
// REDEFINE: %{name} = call-order
// RUN: %{triplet}
// REDEFINE: %{name} = call-memory
// RUN: %{triplet}
// REDEFINE: %{name} = parallel-calls
// RUN: %{triplet}
// REDEFINE: %{name} = tiled-scatter
// RUN: %{triplet}
// REDEFINE: %{name} = mfma
// RUN: %{triplet}
// REDEFINE: %{name} = reset-offset
// RUN: %{triplet}
// REDEFINE: %{name} = next-row
// RUN: %{triplet}
// REDEFINE: %{name} = outer-bound
// RUN: %{triplet}
// REDEFINE: %{name} = broadcast
// RUN: %{triplet}
// A call that is new may stand for the work that has gone.
// RUN: %exits 2 forall-fuzz check --pass-pipeline convert-linalg-to-std %t/library-call | grep 'leaves work to @linalg_fill'
// REDEFINE: %{name} = sampled-grid
// RUN: %{triplet}

//--- bindings
// CHECK: good.mlir: pass
// CHECK: bad.mlir: mismatch
// CHECK: binding 1 at
func.func @copy() {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %n = "hal.interface.constant.load"() <{ordinal = 0 : index}> : () -> index
  %in = "hal.interface.binding.subspan"(%c64, %n) <{binding = 0 : index}> : (index, index) -> memref<?xf32, strided<[1], offset: 16>>
  %out = "hal.interface.binding.subspan"(%n) <{binding = 1 : index}> : (index) -> memref<?xf32>
  memref.copy %in, %out : memref<?xf32, strided<[1], offset: 16>> to memref<?xf32> // OLD
  %id = "hal.interface.workgroup.id"() <{dimension = 0 : index}> : () -> index // GOOD
  %id = "hal.interface.workgroup.id"() <{dimension = 1 : index}> : () -> index // BAD
  %c0 = arith.constant 0 : index // OLD
  %id = arith.addi %c0, %n : index // OLD
  %c3 = arith.constant 3 : index
  scf.for %i = %id to %n step %c3 {
    %v = memref.load %in[%i] : memref<?xf32, strided<[1], offset: 16>>
    memref.store %v, %out[%i] : memref<?xf32>
  }
  return
}
"iree_codegen.dispatch_config"() <{function_ref = @copy}> ({
  %x = arith.constant 3 : index
  %one = arith.constant 1 : index
  "iree_codegen.yield"(%x, %one, %one) : (index, index, index) -> ()
}) : () -> ()

//--- threads
// CHECK: good.mlir: pass
// CHECK: bad.mlir: race
func.func @mirror(%m: memref<8xi32>) attributes {gpu.known_block_size = array<i32: 8, 1, 1>} {
  %c7 = arith.constant 7 : index
  %me = gpu.thread_id x
  %other = arith.subi %c7, %me : index
  %v = memref.load %m[%other] : memref<8xi32>
  gpu.barrier // OLD
  gpu.barrier // GOOD
  gpu.barrier // GOOD
  memref.store %v, %m[%me] : memref<8xi32>
  return
}

//--- call-order
// CHECK: good.mlir: pass
// CHECK: bad.mlir: mismatch
// CHECK: @second no longer comes after one of @first
func.func private @first(i32)
func.func private @second()
func.func @f(%a: i32) {
  %b = arith.addi %a, %a : i32 // GOOD
  call @second() : () -> () // BAD
  call @first(%a) : (i32) -> ()
  call @second() : () -> () // OLD
  call @second() : () -> () // GOOD
  return
}

//--- call-memory
// CHECK: good.mlir: pass
// CHECK: bad.mlir: mismatch
func.func private @touch(memref<i32>)
func.func @f(%m: memref<i32>) -> i32 {
  %unused = memref.load %m[] : memref<i32> // GOOD
  %v = memref.load %m[] : memref<i32> // BAD
  call @touch(%m) : (memref<i32>) -> ()
  %v = memref.load %m[] : memref<i32> // OLD
  %v = memref.load %m[] : memref<i32> // GOOD
  return %v : i32
}

//--- parallel-calls
// CHECK: good.mlir: pass
// CHECK: bad.mlir: mismatch
// CHECK: @visit(0) is no longer made
func.func private @visit(index)
func.func @f() {
  %last = arith.constant 3 : index // OLD
  %last = arith.constant 3 : index // GOOD
  %last = arith.constant 4 : index // BAD
  scf.forall (%i) in (4) {
    %j = arith.subi %last, %i : index
    func.call @visit(%i) : (index) -> () // OLD
    func.call @visit(%j) : (index) -> () // GOOD
    func.call @visit(%j) : (index) -> () // BAD
  }
  return
}

//--- tiled-scatter
// CHECK: good.mlir: pass
// CHECK: bad.mlir: race
func.func @f(%in: tensor<4xi32>, %init: tensor<4xi32>) -> tensor<4xi32> {
  %true = arith.constant true
  %c0 = arith.constant 0 : index
  %all = scf.forall (%t) in (4) shared_outs(%out = %init) -> tensor<4xi32> {
    %one = tensor.extract_slice %in[%t] [1] [1] : tensor<4xi32> to tensor<1xi32>
    %unused = "iree_linalg_ext.map_store"(%one, %init) ({ // OLD
    %new = "iree_linalg_ext.map_store"(%one, %out) ({ // GOOD
    %new = "iree_linalg_ext.map_store"(%one, %out) ({ // BAD
    ^bb0(%i: index):
      "iree_linalg_ext.yield"(%t, %true) : (index, i1) -> () // OLD
      "iree_linalg_ext.yield"(%t, %true) : (index, i1) -> () // GOOD
      "iree_linalg_ext.yield"(%c0, %true) : (index, i1) -> () // BAD
    }) : (tensor<1xi32>, tensor<4xi32>) -> tensor<4xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %out[%t] [1] [1] : tensor<1xi32> into tensor<4xi32> // OLD
      tensor.parallel_insert_slice %new into %out[0] [4] [1] : tensor<4xi32> into tensor<4xi32> // GOOD
      tensor.parallel_insert_slice %new into %out[0] [4] [1] : tensor<4xi32> into tensor<4xi32> // BAD
    }
  }
  return %all : tensor<4xi32>
}

//--- mfma
// CHECK: good.mlir: pass
// CHECK: bad.mlir: mismatch
func.func @f(%a: memref<16x4xf32>, %b: memref<4x16xf32>, %c: memref<16x16xf32>) attributes {gpu.known_block_size = array<i32: 64, 1, 1>} {
  linalg.matmul ins(%a, %b : memref<16x4xf32>, memref<4x16xf32>) outs(%c : memref<16x16xf32>) // OLD
  %pad = arith.constant 0.0 : f32 // NEW
  %lane = gpu.thread_id x // NEW
  %at:2 = affine.delinearize_index %lane into (4, 16) : index, index // NEW
  %row = affine.apply affine_map<(g) -> (g * 4)>(%at#0) // NEW
  %x = memref.load %a[%at#1, %at#0] : memref<16x4xf32> // NEW
  %y = memref.load %b[%at#0, %at#1] : memref<4x16xf32> // NEW
  %old = vector.transfer_read %c[%row, %at#1], %pad {permutation_map = affine_map<(i, j) -> (i)>} : memref<16x16xf32>, vector<4xf32> // NEW
  %new = amdgpu.mfma 16x16x4 %x * %y + %old blgp = none : f32, f32, vector<4xf32> // GOOD
  %new = amdgpu.mfma 16x16x4 %y * %x + %old blgp = none : f32, f32, vector<4xf32> // BAD
  vector.transfer_write %new, %c[%row, %at#1] {permutation_map = affine_map<(i, j) -> (i)>} : vector<4xf32>, memref<16x16xf32> // NEW
  return
}

//--- sampled-grid
// CHECK: good.mlir: pass
// CHECK: sampled: {{.*}} workgroups were compared
// CHECK: bad.mlir: mismatch
func.func @f(%in: memref<65536x1024xf32>, %out: memref<65536x1024xf32>) {
  %c0 = arith.constant 0 : index // GOOD
  %last = arith.constant 65534 : index // BAD
  scf.forall (%i) in (65536) {
    %j = arith.minui %i, %last : index // BAD
    %j = arith.addi %i, %c0 : index // GOOD
    %j = arith.maxui %i, %i : index // OLD
    %from = memref.subview %in[%j, 0] [1, 1024] [1, 1] : memref<65536x1024xf32> to memref<1024xf32, strided<[1], offset: ?>>
    %to = memref.subview %out[%i, 0] [1, 1024] [1, 1] : memref<65536x1024xf32> to memref<1024xf32, strided<[1], offset: ?>>
    memref.copy %from, %to : memref<1024xf32, strided<[1], offset: ?>> to memref<1024xf32, strided<[1], offset: ?>>
  }
  return
}

//--- reset-offset
// CHECK: good.mlir: pass
// CHECK: bad.mlir: mismatch
!part = memref<2x2xi32, strided<[2, 1], offset: 4>>
!raw = memref<2x2xi32, #amdgpu.address_space<fat_raw_buffer>>
!flat = memref<4xi32, #amdgpu.address_space<fat_raw_buffer>>
func.func @f(%m: memref<4x2xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %at = arith.constant 3 : index // GOOD
  %at = arith.constant 2 : index // BAD
  %part = memref.subview %m[2, 0] [2, 2] [1, 1] : memref<4x2xi32> to !part
  %raw = amdgpu.fat_raw_buffer_cast %part resetOffset : !part to !raw
  %v = memref.load %raw[%c1, %c1] : !raw // OLD
  %flat = memref.reinterpret_cast %raw to offset: [0], sizes: [4], strides: [1] : !raw to !flat // NEW
  %v = memref.load %flat[%at] : !flat // NEW
  return %v : i32
}

//--- next-row
// CHECK: good.mlir: pass
// CHECK: bad.mlir: undefined
func.func @f() {
  %c0 = arith.constant 0 : index
  %row = arith.constant 0 : index // GOOD
  %row = arith.constant 1 : index // BAD
  %in = "hal.interface.binding.subspan"() <{binding = 0 : index}> : () -> memref<4x1xi32>
  %out = "hal.interface.binding.subspan"() <{binding = 1 : index}> : () -> memref<4x1xi32>
  memref.copy %in, %out : memref<4x1xi32> to memref<4x1xi32> // OLD
  %v = vector.load %in[%c0, %c0] : memref<4x1xi32>, vector<4xi32> // NEW
  vector.store %v, %out[%row, %c0] : memref<4x1xi32>, vector<4xi32> // NEW
  return
}

//--- outer-bound
// CHECK: good.mlir: pass
// CHECK: bad.mlir: undefined
// CHECK: beyond its outer bound
func.func @f() -> index {
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %parts:2 = affine.delinearize_index %c7 into (2, 3) : index, index // NEW
  return %c1 : index // OLD
  return %parts#1 : index // GOOD
  %half = arith.shrui %parts#0, %c1 : index // BAD
  return %half : index // BAD
}

//--- broadcast
// CHECK: good.mlir: pass
// CHECK: bad.mlir: mismatch
func.func @f(%in: memref<32xi32>, %out: memref<32xi32>) attributes {gpu.known_block_size = array<i32: 32, 1, 1>} {
  %me = gpu.thread_id x
  %c5 = arith.constant 5 : index
  %lane = arith.constant 5 : i32 // GOOD
  %lane = arith.constant 6 : i32 // BAD
  %v = memref.load %in[%c5] : memref<32xi32> // OLD
  %own = memref.load %in[%me] : memref<32xi32> // NEW
  %v = gpu.subgroup_broadcast %own, specific_lane %lane : i32 // NEW
  memref.store %v, %out[%me] : memref<32xi32>
  return
}

//--- library-call
func.func @f(%m: memref<4xf32>, %x: f32) {
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  return
}
