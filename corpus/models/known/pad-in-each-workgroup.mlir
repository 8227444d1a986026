// RUN: iree-compile %s --iree-hal-target-device=hip --iree-rocm-target=gfx942 --iree-dispatch-creation-enable-fuse-padding-into-linalg-consumer-ops -o /dev/null
// FORMAT: 1
// EXPECT: race
func.func @f(%arg0: tensor<2x1x4x1xf32>, %arg1: tensor<2x5xf32>) -> tensor<2x5xf32> {
  %cst = arith.constant 0.000000e+00 : f32
  %padded = tensor.pad %arg0 low[0, 2, 1, 0] high[0, 1, 0, 0] {
  ^bb0(%arg2: index, %arg3: index, %arg4: index, %arg5: index):
    tensor.yield %cst : f32
  } : tensor<2x1x4x1xf32> to tensor<2x4x5x1xf32>
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d2)>], iterator_types = ["parallel", "reduction", "parallel", "reduction"]} ins(%padded : tensor<2x4x5x1xf32>) outs(%arg1 : tensor<2x5xf32>) {
  ^bb0(%in: f32, %out: f32):
    %1 = arith.minimumf %out, %in : f32
    linalg.yield %1 : f32
  } -> tensor<2x5xf32>
  return %0 : tensor<2x5xf32>
}
