// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-decompose-convolution-to-lower-dim-ops))'
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: 1x1x3x2, _, _
func.func @f(%image: tensor<1x?x3x2xf32>, %filter: tensor<1x2x2xf32>, %init: tensor<1x1x2x2xf32>) -> tensor<1x1x2x2xf32> {
  %r = linalg.depthwise_conv_2d_nhwc_hwc ins(%image, %filter : tensor<1x?x3x2xf32>, tensor<1x2x2xf32>)
      outs(%init : tensor<1x1x2x2xf32>) -> tensor<1x1x2x2xf32>
  return %r : tensor<1x1x2x2xf32>
}
