// RUN: iree-opt %s --pass-pipeline='builtin.module(util.func(iree-dispatch-creation-bubble-up-expand-shapes))'
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: _, 3x6
util.func public @f(%top: tensor<1x6xi32>, %rest: tensor<?x6xi32>) -> tensor<4x2x3xi32> {
  %all = tensor.concat dim(0) %top, %rest : (tensor<1x6xi32>, tensor<?x6xi32>) -> tensor<4x6xi32>
  %r = tensor.expand_shape %all [[0], [1, 2]] output_shape [4, 2, 3] : tensor<4x6xi32> into tensor<4x2x3xi32>
  util.return %r : tensor<4x2x3xi32>
}
