// RUN: iree-compile %s --iree-hal-target-device=hip --iree-rocm-target=gfx942 -o /dev/null
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<1x4x4x2xf32>, %arg1: tensor<2x2x2x2xf32>, %arg2: tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32> {
  %0 = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%arg0, %arg1 : tensor<1x4x4x2xf32>, tensor<2x2x2x2xf32>) outs(%arg2 : tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  return %0 : tensor<1x2x2x2xf32>
}
