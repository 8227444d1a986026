// RUN: iree-compile %s --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o /dev/null
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<2x3x2x2xbf16>, %arg1: tensor<2x2x2xbf16>, %arg2: tensor<2x1x1x2xf32>) -> tensor<2x1x1x2xf32> {
  %0 = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%arg0, %arg1 : tensor<2x3x2x2xbf16>, tensor<2x2x2xbf16>) outs(%arg2 : tensor<2x1x1x2xf32>) -> tensor<2x1x1x2xf32>
  return %0 : tensor<2x1x1x2xf32>
}
