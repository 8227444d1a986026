// RUN: iree-opt %s --iree-gpu-test-target=gfx1100 --pass-pipeline='builtin.module(func.func(iree-codegen-materialize-device-encoding{test-gpu-encoding-resolver=gpu_data_tiling}))'
// FORMAT: 1
// EXPECT: crash
#acc = #iree_encoding.encoding<operand_index = 2, op_type = matmul, element_types = [i8, i8, i32], iteration_sizes = [5, 5, 8],
    user_indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]>
#id = affine_map<(i, j) -> (i, j)>
!tile = tensor<5x5xi32, #acc>
func.func @f(%a: !tile, %init: !tile) -> (!tile, !tile) {
  %r:2 = linalg.generic {indexing_maps = [#id, #id, affine_map<(i, j) -> (j, i)>], iterator_types = ["parallel", "parallel"]}
      ins(%a : !tile) outs(%init, %init : !tile, !tile) {
  ^bb0(%x: i32, %old_twice: i32, %old_square: i32):
    %twice = arith.addi %x, %x : i32
    %square = arith.muli %x, %x : i32
    linalg.yield %twice, %square : i32, i32
  } -> (!tile, !tile)
  return %r#0, %r#1 : !tile, !tile
}
