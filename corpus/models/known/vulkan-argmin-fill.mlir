// RUN: iree-compile %s --iree-hal-target-device=vulkan -o /dev/null
// FORMAT: 1
// EXPECT: race
func.func @f(%x: tensor<2x3x4xf32>) -> tensor<2x4xi32> {
  %infinity = arith.constant 0x7F800000 : f32
  %zero = arith.constant 0 : i32
  %no_values = tensor.empty() : tensor<2x4xf32>
  %no_places = tensor.empty() : tensor<2x4xi32>
  %values = linalg.fill ins(%infinity : f32) outs(%no_values : tensor<2x4xf32>) -> tensor<2x4xf32>
  %places = linalg.fill ins(%zero : i32) outs(%no_places : tensor<2x4xi32>) -> tensor<2x4xi32>
  %r:2 = iree_linalg_ext.arg_compare dimension(1) ins(%x : tensor<2x3x4xf32>) outs(%values, %places : tensor<2x4xf32>, tensor<2x4xi32>) {
  ^bb0(%new: f32, %best: f32):
    %less = arith.cmpf olt, %new, %best : f32
    iree_linalg_ext.yield %less : i1
  } -> tensor<2x4xf32>, tensor<2x4xi32>
  return %r#1 : tensor<2x4xi32>
}
