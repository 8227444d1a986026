// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-gpu-combine-value-semantic-barriers))'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%a: tensor<4xi32>) -> tensor<2xi32> {
  %shared = iree_gpu.barrier_region ins(%a : tensor<4xi32>) {
  ^bb0(%t: tensor<4xi32>):
    %half = tensor.extract_slice %t[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
    iree_gpu.yield %half : tensor<2xi32>
  } : tensor<2xi32>
  %unused = iree_gpu.barrier_region ins(%shared : tensor<2xi32>) {
  ^bb0(%t: tensor<2xi32>):
    iree_gpu.yield %t : tensor<2xi32>
  } : tensor<2xi32>
  %twice = iree_gpu.barrier_region ins(%shared : tensor<2xi32>) {
  ^bb0(%t: tensor<2xi32>):
    %sum = arith.addi %t, %t : tensor<2xi32>
    iree_gpu.yield %sum : tensor<2xi32>
  } : tensor<2xi32>
  return %twice : tensor<2xi32>
}
