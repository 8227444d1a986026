// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-generic-vectorization))'
// FORMAT: 1
// EXPECT: invalid-ir
// ARGS: _, 3, 3x4
func.func @f(%table: tensor<6x4xf32>, %rows: tensor<?xi32>, %init: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %picked = iree_linalg_ext.gather dimension_map = [0] ins(%table, %rows : tensor<6x4xf32>, tensor<?xi32>)
      outs(%init : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %picked : tensor<?x4xf32>
}
