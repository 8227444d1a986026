// RUN: iree-compile %s --iree-hal-target-device=hip --iree-rocm-target=gfx942 -o /dev/null
// FORMAT: 1
// EXPECT: race
func.func @f(%arg0: tensor<2x3x3x16xf32>, %arg1: tensor<2x3x3x16xf32>, %arg2: tensor<2x2x16x1xf32>, %arg3: tensor<2x1x1x1xf32>, %arg4: tensor<2x3x3x16xf32>) -> tensor<2x1x1x1xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0, %arg1 : tensor<2x3x3x16xf32>, tensor<2x3x3x16xf32>) outs(%arg4 : tensor<2x3x3x16xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %2 = arith.maximumf %in, %in_0 : f32
    linalg.yield %2 : f32
  } -> tensor<2x3x3x16xf32>
  %1 = linalg.conv_2d_nhwc_hwcf {dilations = dense<2> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%0, %arg2 : tensor<2x3x3x16xf32>, tensor<2x2x16x1xf32>) outs(%arg3 : tensor<2x1x1x1xf32>) -> tensor<2x1x1x1xf32>
  return %1 : tensor<2x1x1x1xf32>
}
