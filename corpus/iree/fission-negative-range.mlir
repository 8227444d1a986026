// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-fission-transfer-ops-in-control-flow{fission-multi-trip}))'
// FORMAT: 1
// EXPECT: undefined
// ARGS: _, _, 1
func.func @f(%from: memref<8xi32, #amdgpu.address_space<fat_raw_buffer>>, %to: memref<8xi32, #gpu.address_space<private>>, %end: index) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  scf.for %i = %c3 to %end step %c1 {
    %v = vector.transfer_read %from[%i], %zero {in_bounds = [true]} : memref<8xi32, #amdgpu.address_space<fat_raw_buffer>>, vector<1xi32>
    vector.transfer_write %v, %to[%i] {in_bounds = [true]} : vector<1xi32>, memref<8xi32, #gpu.address_space<private>>
  }
  return
}
