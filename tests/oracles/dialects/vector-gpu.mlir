// RUN: forall-fuzz run %s | grep -v '^[@/]' | paste -sd ' ' | tr '[]' '()' | FileCheck %s

// CHECK: ((2, 5), (3, 6), (0, 0)) ((1, 2, 7), (4, 5, 6)) (1, 2, 0) (3, 1, 8)
func.func @memory() -> (vector<3x2xi8>, tensor<2x3xi8>, vector<3xi8>, vector<3xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0 : i8
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>
  %v = arith.constant dense<[7, 8, 8]> : vector<3xi8>
  %turned = vector.transfer_read %a[%c0, %c1], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : tensor<2x3xi8>, vector<3x2xi8>
  %clipped = vector.transfer_write %v, %a[%c0, %c2] : vector<3xi8>, tensor<2x3xi8>
  %two = vector.create_mask %c2 : vector<3xi1>
  %masked = vector.mask %two { vector.transfer_read %a[%c0, %c0], %pad : tensor<2x3xi8>, vector<3xi8> } : vector<3xi1> -> vector<3xi8>
  %at = arith.constant dense<[2, 0, 99]> : vector<3xindex>
  %gathered = vector.gather %a[%c0, %c0][%at], %two, %v : tensor<2x3xi8>, vector<3xindex>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  return %turned, %clipped, %masked, %gathered : vector<3x2xi8>, tensor<2x3xi8>, vector<3xi8>, vector<3xi8>
}

// CHECK-SAME: (14, 26) 20 (60, 130) ((10, 20), (20, 40)) ((1, 3), (2, 4)) (20, 1) (1, 10, 2, 20) ((1, 2), (10, 20)) ((2), (4))
func.func @values() -> (vector<2xi32>, i32, vector<2xi32>, vector<2x2xi32>, vector<2x2xi32>, vector<2xi32>, vector<4xi32>, vector<2x2xi32>, vector<2x1xi32>) {
  %m = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %v = arith.constant dense<[10, 20]> : vector<2xi32>
  %row = vector.extract %m[0] : vector<2xi32> from vector<2x2xi32>
  %0 = vector.multi_reduction <add>, %m, %v [0] : vector<2x2xi32> to vector<2xi32>
  %1 = vector.reduction <maxsi>, %v : vector<2xi32> into i32
  %2 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]}
      %m, %v, %v : vector<2x2xi32>, vector<2xi32> into vector<2xi32>
  %3 = vector.outerproduct %row, %v : vector<2xi32>, vector<2xi32>
  %4 = vector.transpose %m, [1, 0] : vector<2x2xi32> to vector<2x2xi32>
  %5 = vector.shuffle %row, %v [3, 0] : vector<2xi32>, vector<2xi32>
  %6 = vector.interleave %row, %v : vector<2xi32> -> vector<4xi32>
  %7 = vector.insert_strided_slice %v, %m {offsets = [1, 0], strides = [1]} : vector<2xi32> into vector<2x2xi32>
  %8 = vector.extract_strided_slice %m {offsets = [0, 1], sizes = [2, 1], strides = [1, 1]} : vector<2x2xi32> to vector<2x1xi32>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : vector<2xi32>, i32, vector<2xi32>, vector<2x2xi32>, vector<2x2xi32>, vector<2xi32>, vector<4xi32>, vector<2x2xi32>, vector<2x1xi32>
}

// One row per thread: its neighbour above, the sum of its pair, and of all.
// CHECK-SAME: ((1, 1, 6), (2, 1, 6), (3, 5, 6), (?, 5, 6))
func.func @gpu() -> memref<4x3xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %offset = arith.constant 1 : i32
  %width = arith.constant 4 : i32
  %m = memref.alloc() : memref<4x3xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%x, %y, %z) in (%nx = %c2, %ny = %c2, %nz = %c1) {
    %lane = gpu.lane_id
    %id = arith.index_cast %lane : index to i32
    %above, %valid = gpu.shuffle down %id, %offset, %width : i32
    %pair = gpu.subgroup_reduce add %id cluster(size = 2) : (i32) -> i32
    %all = gpu.all_reduce add %id {} : (i32) -> i32
    memref.store %above, %m[%lane, %c0] : memref<4x3xi32>
    memref.store %pair, %m[%lane, %c1] : memref<4x3xi32>
    memref.store %all, %m[%lane, %c2] : memref<4x3xi32>
    gpu.terminator
  }
  return %m : memref<4x3xi32>
}

// Lanes 0, 5, 17 and 31 of an AMD wave, each of which offers its number. The old value is 99.
// CHECK-SAME: ((1, 15, 7, 99, 99, 2, 16, 9), (4, 10, 2, 3, 99, 7, 21, 9), (16, 30, 22, 99, 15, 19, 1, 9), (30, 16, 24, 29, 15, 0, 15, 9))
func.func @lanes() -> tensor<4x8xi32> {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %old = arith.constant 99 : i32
  %nine = arith.constant 9 : i32
  %m = memref.alloc() : memref<32x8xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%x, %y, %z) in (%nx = %c32, %ny = %c1, %nz = %c1) {
    %id = arith.index_cast %x : index to i32
    %0 = amdgpu.dpp %old %id quad_perm([1 : i32, 0 : i32, 3 : i32, 2 : i32]) : i32
    %1 = amdgpu.dpp %old %id row_mirror(unit) : i32
    %2 = amdgpu.dpp %old %id row_half_mirror(unit) : i32
    %3 = amdgpu.dpp %old %id row_shr(2 : i32) : i32
    %4 = amdgpu.dpp %old %id row_bcast_15(unit) {row_mask = 10 : i32, bound_ctrl = true} : i32
    %5 = amdgpu.dpp %old %id row_shl(2 : i32) {bound_ctrl = true} : i32
    %6 = amdgpu.swizzle_bitmode %id 31 0 16 : i32
    %7 = rocdl.readlane %id, %nine : (i32, i32) -> i32
    %row = vector.from_elements %0, %1, %2, %3, %4, %5, %6, %7 : vector<8xi32>
    %c0 = arith.constant 0 : index
    vector.store %row, %m[%x, %c0] : memref<32x8xi32>, vector<8xi32>
    gpu.terminator
  }
  %shown = arith.constant dense<[0, 5, 17, 31]> : tensor<4xindex>
  %rows = tensor.generate {
  ^bb0(%i: index, %j: index):
    %lane = tensor.extract %shown[%i] : tensor<4xindex>
    %value = memref.load %m[%lane, %j] : memref<32x8xi32>
    tensor.yield %value : i32
  } : tensor<4x8xi32>
  return %rows : tensor<4x8xi32>
}
