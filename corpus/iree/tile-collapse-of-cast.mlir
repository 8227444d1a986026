// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-tile-and-distribute-to-workgroups-using-forall-op))'
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: _, 4
func.func @f(%arg0: tensor<2x2xi32>, %arg1: tensor<?xi32>) -> tensor<?xi32> {
  %cast = tensor.cast %arg0 : tensor<2x2xi32> to tensor<?x2xi32>
  %collapsed = tensor.collapse_shape %cast [[0, 1]] : tensor<?x2xi32> into tensor<?xi32>
  %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%collapsed : tensor<?xi32>) outs(%arg1 : tensor<?xi32>) attrs =  {lowering_config = #iree_cpu.lowering_config<distribution = [1], vector_common_parallel = [1], vector_reduction = [0]>} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
