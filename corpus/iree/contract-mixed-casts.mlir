// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-generic-vectorization{fold-cast-into-contract}))'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%a: tensor<3x4xi8>, %b: tensor<4x2xi16>, %init: tensor<3x2xi32>) -> tensor<3x2xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<3x4xi8>, tensor<4x2xi16>) outs(%init : tensor<3x2xi32>) -> tensor<3x2xi32>
  return %r : tensor<3x2xi32>
}
