// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-convolution-to-igemm))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%image: tensor<1x3x3x2xf32>, %filter: tensor<2x2x2x2xf32>, %init: tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(n, h, w, f, p, q, c) -> (n, h + p, w + q, c)>, affine_map<(n, h, w, f, p, q, c) -> (p, q, c, f)>,
                       affine_map<(n, h, w, f, p, q, c) -> (n, h, w, f)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%image, %filter : tensor<1x3x3x2xf32>, tensor<2x2x2x2xf32>) outs(%init : tensor<1x2x2x2xf32>) {
  ^bb0(%x: f32, %weight: f32, %sum: f32):
    %difference = arith.subf %x, %weight : f32
    %new = arith.addf %sum, %difference : f32
    linalg.yield %new : f32
  } -> tensor<1x2x2x2xf32>
  return %r : tensor<1x2x2x2xf32>
}
