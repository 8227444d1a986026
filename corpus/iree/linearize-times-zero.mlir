// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-propagate-constant-offsets))'
// FORMAT: 1
// EXPECT: crash
// ARGS: 3, 7
func.func @f(%row: index, %n: index) -> index {
  %zero = arith.constant 0 : index
  %column = arith.muli %n, %zero overflow<nsw> : index
  %flat = affine.linearize_index disjoint [%row, %column] by (5, 12) : index
  return %flat : index
}
