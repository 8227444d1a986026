// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-gpu-tile-reduction))'
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: _, 1
func.func @f(%a: tensor<1x8xf32>, %init: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<1x8xf32>) outs(%init : tensor<?xf32>)
      attrs = {lowering_config = #iree_codegen.lowering_config<tile_sizes = [[1], [0, 4]]>} {
  ^bb0(%x: f32, %sum: f32):
    %new = arith.addf %x, %sum : f32
    linalg.yield %new : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}
