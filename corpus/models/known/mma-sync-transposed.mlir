// RUN: iree-compile %s --iree-hal-target-device=cuda --iree-cuda-target=sm_80 -o /dev/null
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%arg0: tensor<2x2x1x1xbf16>, %arg1: tensor<2x2x1x2xf32>, %arg2: tensor<2x2x1x2xbf16>) -> tensor<2x2x1x2xf32> {
  %0 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%arg2, %arg0 : tensor<2x2x1x2xbf16>, tensor<2x2x1x1xbf16>) outs(%arg1 : tensor<2x2x1x2xf32>) -> tensor<2x2x1x2xf32>
  return %0 : tensor<2x2x1x2xf32>
}
