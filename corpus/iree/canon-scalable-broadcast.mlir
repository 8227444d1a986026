// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(canonicalize))'
// FORMAT: 1
// EXPECT: invalid-ir
func.func @f(%row: vector<5xf32>) -> vector<[1]x5xf32> {
  %rows = vector.broadcast %row : vector<5xf32> to vector<[1]x5xf32>
  return %rows : vector<[1]x5xf32>
}
