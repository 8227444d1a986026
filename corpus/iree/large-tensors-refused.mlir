// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-tile-large-tensors{max-vector-size=2}))'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<2x2xi32>, %arg1: tensor<2x2x2xi32>) -> tensor<2x2x2xi32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, (d1 + 1) mod 2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<2x2xi32>) outs(%arg1 : tensor<2x2x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<2x2x2xi32>
  return %0 : tensor<2x2x2xi32>
}
