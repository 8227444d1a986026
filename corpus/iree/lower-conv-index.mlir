// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-decompose-convolution-to-lower-dim-ops))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%image: tensor<1x1x3x2xi32>, %filter: tensor<1x2x2xi32>, %init: tensor<1x1x2x2xi32>) -> tensor<1x1x2x2xi32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(n, h, w, c, p, q) -> (n, h + p, w + q, c)>, affine_map<(n, h, w, c, p, q) -> (p, q, c)>,
                       affine_map<(n, h, w, c, p, q) -> (n, h, w, c)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]}
      ins(%image, %filter : tensor<1x1x3x2xi32>, tensor<1x2x2xi32>) outs(%init : tensor<1x1x2x2xi32>) {
  ^bb0(%x: i32, %weight: i32, %sum: i32):
    %channel = linalg.index 3 : index
    %term = arith.index_cast %channel : index to i32
    %new = arith.addi %sum, %term : i32
    linalg.yield %new : i32
  } -> tensor<1x1x2x2xi32>
  return %r : tensor<1x1x2x2xi32>
}
