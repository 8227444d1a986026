// A product that sums over two axes, which are not next to each other.
func.func @main(%a: tensor<3x64x19xf32>, %b: tensor<3x19x64xf32>) -> tensor<64x64xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<64x64xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<64x64xf32>) -> tensor<64x64xf32>
  %sum = linalg.batch_reduce_matmul ins(%a, %b : tensor<3x64x19xf32>, tensor<3x19x64xf32>) outs(%start : tensor<64x64xf32>) -> tensor<64x64xf32>
  return %sum : tensor<64x64xf32>
}
