// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-linalg-ext-decompose-map-store))'
// FORMAT: 1
// EXPECT: undefined
func.func @f(%tile: vector<3x4xi32>, %window: memref<3x4xi32, strided<[10, 1]>>) {
  iree_linalg_ext.map_store %tile into %window {
  ^bb0(%row: index, %column: index):
    %always = arith.constant true
    iree_linalg_ext.yield %row, %column, %always : index, index, i1
  } : vector<3x4xi32> into memref<3x4xi32, strided<[10, 1]>>
  return
}
