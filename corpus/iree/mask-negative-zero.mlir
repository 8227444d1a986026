// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-materialize-vector-masking))'
// FORMAT: 1
// EXPECT: mismatch
func.func @f(%terms: vector<2xf32>, %live: vector<2xi1>, %start: f32) -> f32 {
  %sum = vector.mask %live { vector.reduction <add>, %terms, %start : vector<2xf32> into f32 } : vector<2xi1> -> f32
  return %sum : f32
}
