// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(canonicalize))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%terms: vector<4xi32>, %sums: vector<4xi32>) -> vector<4xi32> {
  %0 = vector.multi_reduction <add>, %terms, %sums [] : vector<4xi32> to vector<4xi32>
  return %0 : vector<4xi32>
}
