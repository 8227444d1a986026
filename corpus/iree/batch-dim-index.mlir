// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-insert-batch-dim-for-batchless-conv))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%image: tensor<5x6x3xi32>, %window: tensor<3x2xi32>, %init: tensor<3x5x3xi32>) -> tensor<3x5x3xi32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(y, x, c, p, q) -> (y + p, x + q, c)>, affine_map<(y, x, c, p, q) -> (p, q)>,
                       affine_map<(y, x, c, p, q) -> (y, x, c)>],
      iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]}
      ins(%image, %window : tensor<5x6x3xi32>, tensor<3x2xi32>) outs(%init : tensor<3x5x3xi32>) {
  ^bb0(%pixel: i32, %unused: i32, %sum: i32):
    %channel = linalg.index 2 : index
    %term = arith.index_cast %channel : index to i32
    %next = arith.addi %sum, %term : i32
    linalg.yield %next : i32
  } -> tensor<3x5x3xi32>
  return %r : tensor<3x5x3xi32>
}
