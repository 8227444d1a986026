// RUN: iree-opt %s --iree-dispatch-creation-bubble-up-expand-shapes
// FORMAT: 1
// EXPECT: hang
func.func @f(%arg0: tensor<4x2x4xf16>, %arg1: tensor<4x2x4xf16>, %arg2: tensor<4x2x4xf16>) -> tensor<2x2x2x4xf16> {
  %cast = tensor.cast %arg0 : tensor<4x2x4xf16> to tensor<4x2x?xf16>
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cast, %arg1 : tensor<4x2x?xf16>, tensor<4x2x4xf16>) outs(%arg2 : tensor<4x2x4xf16>) {
  ^bb0(%in: f16, %in_0: f16, %out: f16):
    linalg.yield %in_0 : f16
  } -> tensor<4x2x4xf16>
  %expanded = tensor.expand_shape %0 [[0, 1], [2], [3]] output_shape [2, 2, 2, 4] : tensor<4x2x4xf16> into tensor<2x2x2x4xf16>
  return %expanded : tensor<2x2x2x4xf16>
}
