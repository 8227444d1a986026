// Undefined values, on bad programs and their clean twins.
// RUN: split-file %s %t
// DEFINE: %{name} =
// DEFINE: %{split} = grep -v '// BAD' %t/%{name} > %t/good.mlir && grep -v '// GOOD' %t/%{name} > %t/bad.mlir
// DEFINE: %{twins} = %{split} && forall-fuzz run %t/good.mlir && \
// DEFINE:   %exits 1 forall-fuzz compare %t/good.mlir %t/bad.mlir | FileCheck %t/%{name}
// REDEFINE: %{name} = refinement
// RUN: %{twins}
// The other way round, the undefined cell may take any value.
// RUN: forall-fuzz compare %t/bad.mlir %t/good.mlir | grep ': pass'
// REDEFINE: %{name} = branch
// RUN: %{twins}
// REDEFINE: %{name} = slice
// RUN: %{twins}
// REDEFINE: %{name} = negative
// RUN: %{twins}
// REDEFINE: %{name} = freed
// RUN: %{twins}
// REDEFINE: %{name} = shape
// RUN: %{twins}
// REDEFINE: %{name} = tolerance
// RUN: %{twins}
// RUN: sed 's/addf %x, %y/addf %y, %z/; s/addf %first, %z/addf %first, %x/' %t/good.mlir > %t/reassociated.mlir
// RUN: grep -v ARGS %t/good.mlir | %exits 1 forall-fuzz compare - %t/reassociated.mlir
// RUN: sed '/ARGS/d; /addf/s/ : f32/ fastmath<reassoc> : f32/' %t/good.mlir | forall-fuzz compare - %t/reassociated.mlir | grep ': pass'
// REDEFINE: %{name} = poison-offset
// RUN: %{twins}
// REDEFINE: %{name} = masked-address
// RUN: %{twins}
// REDEFINE: %{name} = nans-are-one
// RUN: %{twins}
// REDEFINE: %{name} = wraps
// RUN: %{twins}
// REDEFINE: %{name} = no-nans
// RUN: %{twins}
// REDEFINE: %{name} = stack
// RUN: %{twins}
// REDEFINE: %{name} = global
// RUN: %{twins}
// REDEFINE: %{name} = id-bound
// RUN: %{twins}

// An operand is in bounds even if the body ignores it: tiling will slice it.
// RUN: %exits 2 forall-fuzz run %t/ignored | FileCheck %t/ignored

//--- refinement
// CHECK: error: use of an uninitialized value from 'tensor.empty'
// CHECK: reaches result 0 at [1]
func.func @f(%a: tensor<2xi32>, %x: i32) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty() : tensor<2xi32>
  %r = tensor.insert %x into %a[%c0] : tensor<2xi32> // GOOD
  %r = tensor.insert %x into %empty[%c0] : tensor<2xi32> // BAD
  return %r : tensor<2xi32>
}

//--- branch
// Poison that is computed with, but not chosen, does no harm.
// CHECK: reaches a branch here
func.func @f(%x: i32) -> i32 {
  %true = arith.constant true
  %poison = ub.poison : i1
  %chosen = arith.select %true, %true, %poison : i1 // GOOD
  %chosen = arith.select %true, %poison, %true : i1 // BAD
  scf.if %chosen {
  }
  return %x : i32
}

//--- slice
// ARGS: 4, 9
// CHECK: 'tensor.extract_slice' is out of bounds: offset 9, size 1 and stride 1 in dimension 0
func.func @f(%a: tensor<4xi32>, %at: index) -> tensor<4xi32> {
  %size = arith.constant 0 : index // GOOD
  %size = arith.constant 1 : index // BAD
  %part = tensor.extract_slice %a[%at] [%size] [1] : tensor<4xi32> to tensor<?xi32>
  return %a : tensor<4xi32>
}

//--- negative
// ARGS: 4, 0
// CHECK: 'tensor.extract_slice' has a negative size: -1
func.func @f(%a: tensor<4xi32>, %zero: index) -> tensor<4xi32> {
  %size = affine.apply affine_map<(n) -> (n + 1)>(%zero) // GOOD
  %size = affine.apply affine_map<(n) -> (n - 1)>(%zero) // BAD
  %part = tensor.extract_slice %a[0] [%size] [1] : tensor<4xi32> to tensor<?xi32>
  return %a : tensor<4xi32>
}

//--- freed
// CHECK: 'memref.load' reads freed memory
func.func @f(%x: i32) -> i32 {
  %m = memref.alloc() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  memref.dealloc %m : memref<i32> // BAD
  %y = memref.load %m[] : memref<i32>
  return %y : i32
}

//--- shape
// CHECK: result 0 has shape [3], expected [2]
func.func @f(%a: tensor<4xi32>) -> tensor<?xi32> {
  %size = arith.constant 2 : index // GOOD
  %size = arith.constant 3 : index // BAD
  %part = tensor.extract_slice %a[0] [%size] [1] : tensor<4xi32> to tensor<?xi32>
  return %part : tensor<?xi32>
}

//--- tolerance
// ARGS: 0.1, 0.7, 0.3
// CHECK: mismatch
func.func @f(%x: f32, %y: f32, %z: f32) -> f32 {
  %first = arith.addf %x, %y : f32
  %sum = arith.addf %first, %z : f32
  %off = arith.constant 1.0 : f32 // GOOD
  %off = arith.constant 1.00001 : f32 // BAD
  %r = arith.mulf %sum, %off : f32
  return %r : f32
}

//--- ignored
// ARGS: 2, 2
// CHECK: the original program is undefined: 'linalg.generic' is out of bounds
func.func @f(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<?xi32>) outs(%b : tensor<?xi32>) {
  ^bb0(%x: i32, %y: i32):
    linalg.yield %y : i32
  } -> tensor<?xi32>
  return %r : tensor<?xi32>
}

//--- wraps
// CHECK: undefined
func.func @f(%a: tensor<4xi32>) -> tensor<4xi32> {
  %r = arith.addi %a, %a : tensor<4xi32> // GOOD
  %r = arith.addi %a, %a overflow<nsw> : tensor<4xi32> // BAD
  return %r : tensor<4xi32>
}

//--- no-nans
// CHECK: undefined
// CHECK: it shows with NaN, an infinity or -0
func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {
  %r = arith.addf %a, %a : tensor<4xf32> // GOOD
  %r = arith.addf %a, %a fastmath<nnan> : tensor<4xf32> // BAD
  return %r : tensor<4xf32>
}

//--- stack
// CHECK: error: 'memref.dealloc'
func.func @f(%x: i32) -> i32 {
  %m = memref.alloc() : memref<i32> // GOOD
  %m = memref.alloca() : memref<i32> // BAD
  memref.dealloc %m : memref<i32>
  return %x : i32
}

//--- global
// CHECK: mismatch
// CHECK: @count
memref.global @count : memref<i32> = dense<0>
func.func @f(%x: i32) -> i32 {
  %m = memref.get_global @count : memref<i32>
  memref.store %x, %m[] : memref<i32> // GOOD
  return %x : i32
}

//--- id-bound
// CHECK: undefined
func.func @f(%m: memref<4xindex>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %id = gpu.thread_id x upper_bound 4 // GOOD
    %id = gpu.thread_id x upper_bound 3 // BAD
    memref.store %id, %m[%id] : memref<4xindex>
    gpu.terminator
  }
  return
}

//--- poison-offset
// CHECK: reaches an address here
func.func @f(%a: tensor<4xi32>) -> tensor<?xi32> {
  %size = arith.constant 0 : index // GOOD
  %size = arith.constant 1 : index // BAD
  %poison = ub.poison : index
  %part = tensor.extract_slice %a[%poison] [%size] [1] : tensor<4xi32> to tensor<?xi32>
  %r = tensor.insert_slice %part into %a[0] [%size] [1] : tensor<?xi32> into tensor<4xi32>
  %whole = tensor.cast %r : tensor<4xi32> to tensor<?xi32>
  return %whole : tensor<?xi32>
}

//--- nans-are-one
// Two workers write different NaNs, or a NaN and an infinity.
// CHECK: race
func.func @f(%m: memref<f32>) {
  %values = arith.constant dense<[0x7FC00001, 0xFFC00002]> : tensor<2xf32> // GOOD
  %values = arith.constant dense<[0x7FC00001, 0xFF800000]> : tensor<2xf32> // BAD
  scf.forall (%i) in (2) {
    %x = tensor.extract %values[%i] : tensor<2xf32>
    memref.store %x, %m[] : memref<f32>
  }
  return
}

//--- masked-address
// CHECK: reaches an address here
func.func @f(%a: tensor<4xi32>) -> vector<2xi32> {
  %mask = arith.constant dense<[false, false]> : vector<2xi1> // GOOD
  %mask = arith.constant dense<[false, true]> : vector<2xi1> // BAD
  %poison = ub.poison : index
  %pad = arith.constant 0 : i32
  %r = vector.transfer_read %a[%poison], %pad, %mask : tensor<4xi32>, vector<2xi32>
  return %r : vector<2xi32>
}
