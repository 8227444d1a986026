// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-llvmgpu-pack-shared-memory-alloc))'
// FORMAT: 1
// EXPECT: crash
func.func @f(%v: i16) -> i16 {
  %idle = memref.alloc() : memref<5x7xi16, #gpu.address_space<workgroup>>
  return %v : i16
}
