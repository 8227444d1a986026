// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-linalg-ext-convert-conv-to-im2col-op))'
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: _, _, 2x4x6x6
func.func @f(%image: tensor<2x5x7x3xf32>, %filter: tensor<2x2x3x6xf32>, %init: tensor<2x?x6x6xf32>) -> tensor<2x?x6x6xf32> {
  %r = linalg.conv_2d_nhwc_hwcf ins(%image, %filter : tensor<2x5x7x3xf32>, tensor<2x2x3x6xf32>)
      outs(%init : tensor<2x?x6x6xf32>) -> tensor<2x?x6x6xf32>
  return %r : tensor<2x?x6x6xf32>
}
