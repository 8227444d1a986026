// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-gpu-reuse-shared-memory-allocs))'
// FORMAT: 1
// EXPECT: crash
func.func @f(%v: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %idle = memref.alloc() : memref<3xi32, #gpu.address_space<workgroup>>
  %cell = memref.alloc() : memref<1xi32, #gpu.address_space<workgroup>>
  memref.store %v, %cell[%c0] : memref<1xi32, #gpu.address_space<workgroup>>
  %r = memref.load %cell[%c0] : memref<1xi32, #gpu.address_space<workgroup>>
  return %r : i32
}
