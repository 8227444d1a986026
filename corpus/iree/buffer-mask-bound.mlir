// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-rocdl-buffer-instructions-optimization))'
// FORMAT: 1
// EXPECT: mismatch
// ARGS: _, 2
func.func @f(%a: memref<4x8xf32, #amdgpu.address_space<fat_raw_buffer>>, %rows: index) -> vector<1x8xf32> {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32
  %mask = vector.create_mask %rows, %c8 : vector<1x8xi1>
  %v = vector.transfer_read %a[%c0, %c0], %zero, %mask {in_bounds = [true, true]} : memref<4x8xf32, #amdgpu.address_space<fat_raw_buffer>>, vector<1x8xf32>
  return %v : vector<1x8xf32>
}
