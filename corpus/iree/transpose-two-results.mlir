// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-global-opt-propagate-linalg-transpose))'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<2x2xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<2x2xf32>, %arg3: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1, d0)>], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<2x2xf32>) outs(%arg3, %arg1 : tensor<2x2xf32>, tensor<2x2xf32>) {
  ^bb0(%in: f32, %out: f32, %out_0: f32):
    linalg.yield %in, %in : f32, f32
  } -> (tensor<2x2xf32>, tensor<2x2xf32>)
  %transposed = linalg.transpose ins(%0#0 : tensor<2x2xf32>) outs(%arg2 : tensor<2x2xf32>) permutation = [1, 0] 
  return %transposed : tensor<2x2xf32>
}
