// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-llvmgpu-bufferization-pipeline))'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%in: memref<3xi32>, %out: memref<6xi32>) {
  %a = iree_codegen.load_from_buffer %in : memref<3xi32> -> tensor<3xi32>
  %twice = tensor.concat dim(0) %a, %a : (tensor<3xi32>, tensor<3xi32>) -> tensor<6xi32>
  iree_codegen.store_to_buffer %twice, %out : tensor<6xi32> into memref<6xi32>
  return
}
