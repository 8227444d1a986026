// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-optimize-tensor-insert-extract-slices))'
// FORMAT: 1
// EXPECT: mismatch
// ARGS: _, 2
func.func @f(%v: vector<4xf32>, %n: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty() : tensor<4xf32>
  %whole = vector.transfer_write %v, %empty[%c0] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  %even = tensor.extract_slice %whole[0] [%n] [2] : tensor<4xf32> to tensor<?xf32>
  return %even : tensor<?xf32>
}
