// RUN: mlir-opt %s --pass-pipeline='builtin.module(one-shot-bufferize{bufferize-function-boundaries})'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%in: tensor<2xi32>, %init: tensor<i32>, %out: tensor<2xi32>) -> tensor<2xi32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%out : tensor<2xi32>) {
  ^bb0(%unused: i32):
    %sum = linalg.reduce { arith.addi } ins(%in : tensor<2xi32>) outs(%init : tensor<i32>) dimensions = [0]
    %value = tensor.extract %sum[] : tensor<i32>
    linalg.yield %value : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
