// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(canonicalize))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%on: vector<4xi32>, %off: vector<4xi32>) -> vector<4xi32> {
  %mask = vector.constant_mask [2] : vector<4xi1>
  %0 = vector.mask %mask, %off { vector.yield %on : vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  return %0 : vector<4xi32>
}
