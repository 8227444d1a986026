// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(linalg-fold-unit-extent-dims))'
// FORMAT: 1
// EXPECT: undefined
func.func @f(%arg0: tensor<1x1xi32>, %arg1: tensor<1x1xi32>) -> tensor<1x1xi32> {
  %0 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %arg0) -> (tensor<1x1xi32>) {
    %cast = tensor.cast %arg3 : tensor<1x1xi32> to tensor<?x1xi32>
    %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<1x1xi32>) outs(%cast : tensor<?x1xi32>) {
    ^bb0(%in: i32, %out: i32):
      %c1_i32 = arith.constant 1 : i32
      linalg.yield %c1_i32 : i32
    } -> tensor<?x1xi32>
    %cast_0 = tensor.cast %1 : tensor<?x1xi32> to tensor<1x1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %cast_0 into %arg3[0, %arg2] [1, 1] [1, 1] : tensor<1x1xi32> into tensor<1x1xi32>
    }
  } {consumer, mapping = [#gpu.warp<linear_dim_0>]}
  return %0 : tensor<1x1xi32>
}
