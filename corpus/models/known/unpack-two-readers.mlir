// RUN: iree-compile %s --iree-hal-target-device=cuda --iree-cuda-target=sm_80 --iree-opt-level=O3 -o /dev/null
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<21x32xf32>, %arg1: tensor<21xf32>, %arg2: tensor<21x32xf32>, %arg3: tensor<6x32x4xf32>) -> tensor<21x32xf32> {
  %unpack = linalg.unpack %arg3 outer_dims_perm = [0, 1] inner_dims_pos = [0] inner_tiles = [4] into %arg2 : tensor<6x32x4xf32> -> tensor<21x32xf32>
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%unpack : tensor<21x32xf32>) outs(%arg1 : tensor<21xf32>) {
  ^bb0(%in: f32, %out: f32):
    %2 = arith.maximumf %out, %in : f32
    linalg.yield %2 : f32
  } -> tensor<21xf32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%unpack, %0 : tensor<21x32xf32>, tensor<21xf32>) outs(%arg0 : tensor<21x32xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %2 = arith.subf %in, %in_0 : f32
    linalg.yield %2 : f32
  } -> tensor<21x32xf32>
  return %1 : tensor<21x32xf32>
}
