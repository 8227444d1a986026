// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-gpu-bubble-resource-casts))'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%x: i32) -> tensor<3x5xi32> {
  %empty = tensor.empty() : tensor<3x5xi32>
  %splat = linalg.fill ins(%x : i32) outs(%empty : tensor<3x5xi32>) -> tensor<3x5xi32>
  %buffer = iree_gpu.buffer_resource_cast %splat : tensor<3x5xi32>
  return %buffer : tensor<3x5xi32>
}
