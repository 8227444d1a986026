// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(canonicalize))'
// FORMAT: 1
// EXPECT: undefined
// ARGS: _, 4
func.func @f(%table: memref<4x6xi32>, %row: index) -> vector<1xi32> {
  %c3 = arith.constant 3 : index
  %filler = arith.constant 99 : i32
  %cell = vector.transfer_read %table[%row, %c3], %filler {permutation_map = affine_map<(i, j) -> (i)>} : memref<4x6xi32>, vector<1xi32>
  return %cell : vector<1xi32>
}
