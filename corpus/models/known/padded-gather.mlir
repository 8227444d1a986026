// RUN: iree-compile %s --iree-hal-target-device=hip --iree-rocm-target=gfx942 --iree-opt-level=O3 -o /dev/null
// FORMAT: 1
// EXPECT: undefined
// ARGS: _, 1, _
func.func @f(%arg0: tensor<2xf16>, %arg1: tensor<?xi32>, %arg2: tensor<f16>) -> tensor<f16> {
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg1, %c0 : tensor<?xi32>
  %0 = tensor.empty(%dim) : tensor<?xf16>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg1 : tensor<?xi32>) outs(%0 : tensor<?xf16>) {
  ^bb0(%in: i32, %out: f16):
    %3 = arith.index_castui %in : i32 to index
    %extracted = tensor.extract %arg0[%3] : tensor<2xf16>
    linalg.yield %extracted : f16
  } -> tensor<?xf16>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%1 : tensor<?xf16>) outs(%arg2 : tensor<f16>) {
  ^bb0(%in: f16, %out: f16):
    %3 = arith.addf %out, %in : f16
    linalg.yield %3 : f16
  } -> tensor<f16>
  return %2 : tensor<f16>
}
