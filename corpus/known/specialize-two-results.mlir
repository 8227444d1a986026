// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(linalg-specialize-generic-ops))'
// FORMAT: 1
// EXPECT: crash
func.func @f(%arg0: tensor<1xi32>, %arg1: tensor<1xi32>) -> tensor<1xi32> {
  %c0_i32 = arith.constant 0 : i32
  %0:2 = linalg.generic {indexing_maps = [affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%c0_i32 : i32) outs(%arg1, %arg0 : tensor<1xi32>, tensor<1xi32>) {
  ^bb0(%in: i32, %out: i32, %out_0: i32):
    %c1_i32 = arith.constant 1 : i32
    linalg.yield %in, %c1_i32 : i32, i32
  } -> (tensor<1xi32>, tensor<1xi32>)
  return %0#1 : tensor<1xi32>
}
