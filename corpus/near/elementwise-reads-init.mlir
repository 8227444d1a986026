// This passes. One edit leads to the known issue that it is named after.
// EXPECT: pass
// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(linalg-fuse-elementwise-ops))'
func.func @f(%x: tensor<2xi32>, %sum: tensor<2xi32>, %out: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%x : tensor<2xi32>) outs(%sum : tensor<2xi32>) {
  ^bb0(%a: i32, %old: i32):
    %new = arith.addi %a, %a : i32
    linalg.yield %new : i32
  } -> tensor<2xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%0 : tensor<2xi32>) outs(%out : tensor<2x3xi32>) {
  ^bb0(%a: i32, %unused: i32):
    linalg.yield %a : i32
  } -> tensor<2x3xi32>
  return %1 : tensor<2x3xi32>
}
