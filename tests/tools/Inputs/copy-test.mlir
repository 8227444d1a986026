// RUN: mlir-opt %s --linalg-generalize-named-ops | FileCheck %s
// CHECK: linalg.generic
func.func @copy(%from: tensor<2x3xi32>, %to: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %0 = linalg.copy ins(%from : tensor<2x3xi32>) outs(%to : tensor<2x3xi32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}
