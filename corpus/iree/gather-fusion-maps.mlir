// RUN: iree-opt %s --pass-pipeline='builtin.module(util.func(iree-dispatch-creation-elementwise-op-fusion))'
// FORMAT: 1
// EXPECT: mismatch
util.func public @f(%table: tensor<4x3xi8>, %init: tensor<3xi32>) -> tensor<3xi32> {
  %c2 = arith.constant 2 : index
  %empty = tensor.empty() : tensor<3x3xi32>
  %wide = linalg.generic {indexing_maps = [affine_map<(i, j) -> (0, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%table : tensor<4x3xi8>) outs(%empty : tensor<3x3xi32>) {
  ^bb0(%x: i8, %old: i32):
    %y = arith.extsi %x : i8 to i32
    linalg.yield %y : i32
  } -> tensor<3x3xi32>
  %row = linalg.generic {indexing_maps = [affine_map<(j) -> (j)>], iterator_types = ["parallel"]} outs(%init : tensor<3xi32>) {
  ^bb0(%old: i32):
    %j = linalg.index 0 : index
    %entry = tensor.extract %wide[%c2, %j] : tensor<3x3xi32>
    linalg.yield %entry : i32
  } -> tensor<3xi32>
  util.return %row : tensor<3xi32>
}
