// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-decompose-pack-unpack-ops))'
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: _, 3x2, 2x3, 2x3
func.func @f(%a: tensor<2x3xf32>, %first: tensor<3x?xf32>, %second: tensor<?x3xf32>, %b: tensor<?x3xf32>) -> tensor<2x3xf32> {
  %t = linalg.transpose ins(%b : tensor<?x3xf32>) outs(%first : tensor<3x?xf32>) permutation = [1, 0]
  %u = linalg.transpose ins(%t : tensor<3x?xf32>) outs(%second : tensor<?x3xf32>) permutation = [1, 0]
  %r = tensor.cast %u : tensor<?x3xf32> to tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
