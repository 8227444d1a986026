// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-dispatch-creation-sink-reshapes))'
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: _, _, 2x3x4
func.func @f(%a: tensor<6x4xi32>, %start: tensor<6xi32>, %init: tensor<?x3x?xi32>) -> tensor<?x3x?xi32> {
  %sums = linalg.reduce { arith.addi } ins(%a : tensor<6x4xi32>) outs(%start : tensor<6xi32>) dimensions = [1]
  %grid = tensor.expand_shape %sums [[0, 1]] output_shape [2, 3] : tensor<6xi32> into tensor<2x3xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%grid : tensor<2x3xi32>) outs(%init : tensor<?x3x?xi32>) {
  ^bb0(%x: i32, %old: i32):
    %square = arith.muli %x, %x : i32
    linalg.yield %square : i32
  } -> tensor<?x3x?xi32>
  return %r : tensor<?x3x?xi32>
}
