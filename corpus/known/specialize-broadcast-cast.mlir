// RUN: mlir-opt %s --linalg-specialize-generic-ops
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%arg0: tensor<2x2xf32>, %arg1: tensor<2xf32>) -> tensor<?x2xf32> {
  %cast = tensor.cast %arg0 : tensor<2x2xf32> to tensor<?x2xf32>
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<2xf32>) outs(%cast : tensor<?x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}
