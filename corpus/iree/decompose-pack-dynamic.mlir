// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-decompose-pack-unpack-ops))'
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: 2x4, _
func.func @f(%a: tensor<?x4xf32>, %init: tensor<1x1x2x4xf32>) -> tensor<1x1x2x4xf32> {
  %p = linalg.pack %a inner_dims_pos = [0, 1] inner_tiles = [2, 4] into %init : tensor<?x4xf32> -> tensor<1x1x2x4xf32>
  return %p : tensor<1x1x2x4xf32>
}
