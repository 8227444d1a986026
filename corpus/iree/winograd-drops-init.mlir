// RUN: iree-opt %s --pass-pipeline='builtin.module(util.func(iree-linalg-ext-convert-conv2d-to-winograd{replace-all-convs}))'
// FORMAT: 1
// EXPECT: mismatch
util.func public @f(%image: tensor<1x8x8x1xf32>, %filter: tensor<3x3x1x2xf32>, %bias: tensor<1x6x6x2xf32>) -> tensor<1x6x6x2xf32> {
  %r = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%image, %filter : tensor<1x8x8x1xf32>, tensor<3x3x1x2xf32>) outs(%bias : tensor<1x6x6x2xf32>) -> tensor<1x6x6x2xf32>
  util.return %r : tensor<1x6x6x2xf32>
}
